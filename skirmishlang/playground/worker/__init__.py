"""Runs in the browser, under Pyodide. It only translates: the answers come from the package."""

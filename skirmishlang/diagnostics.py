"""Mistakes as data: where, what, and how to mend it. They are drawn only at the edge."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal

from attrs import field, frozen

from skirmishlang.advice import Help

# Shipped rules are named as if they lay in this folder. If one is beside a scenario, as it is
# after `unpack`, its files are used in place of the installed ones.
SHIPPED = "shipped_rules"


@frozen(eq=False)
class Source:
    """The text of one file, with plain newlines."""

    name: str  # the same on every machine, so that it can go into a log or a bundle
    text: str = field(repr=False)
    path: str = ""  # as the user would find it

    @property
    def shown(self) -> str:
        return self.path or self.name

    @property
    def is_shipped(self) -> bool:
        return self.name.startswith(f"{SHIPPED}/")

    @property
    def is_typed(self) -> bool:
        """Whether it is the text after a flag, such as `--set`."""
        return self.name.startswith("--")

    @property
    def inch_mark(self) -> str:
        """A shell would take the usual one for the start of a quotation."""
        return "in" if self.is_typed else '"'

    def line(self, number: int) -> str:
        lines = self.text.split("\n")
        return lines[number - 1] if 0 < number <= len(lines) else ""


@frozen
class Span:
    """A stretch of a file. Lines and columns count from 1, and the end is just past it."""

    source: Source
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1

    def __str__(self) -> str:
        """For a sentence, where the long path of a shipped file would only get in the way."""
        source = self.source
        name = source.name.rpartition("/")[2] if source.is_shipped else source.shown
        return f"{name}:{self.line}"

    @property
    def text(self) -> str:
        lines = self.source.text.split("\n")[self.line - 1 : self.end_line] or [""]
        lines[-1] = lines[-1][: self.end_column - 1]
        lines[0] = lines[0][self.column - 1 :]
        return " ".join(line.strip() for line in lines)


@frozen
class Diagnostic:
    code: str
    message: str
    span: Span
    advice: Help | None = None
    severity: Literal["error", "warning"] = "error"

    @property
    def help(self) -> str | None:
        """The advice as the command line words it. To pass it on, use `advice` itself."""
        return None if self.advice is None else str(self.advice)

    @property
    def file(self) -> str:
        return self.span.source.shown

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def as_json(self) -> dict[str, object]:
        keys = ("severity", "code", "message", "help", "file", "line", "column")
        return {key: getattr(self, key) for key in keys}


class SkirmishError(Exception):
    """A file is at fault. `diagnostics` says where and why."""

    def __init__(self, *diagnostics: Diagnostic) -> None:
        super().__init__(*diagnostics)
        self.diagnostics = diagnostics

    def __str__(self) -> str:
        return "\n".join(f"{each.span}: {each.message}" for each in self.diagnostics)


class Fault(Exception):
    """A mistake found by code that does not know the line. Its caller adds that."""

    def __init__(self, code: str, message: str, help: Help | None = None) -> None:
        super().__init__(code, message, help)
        self.code, self.message, self.help = code, message, help

    def at(self, span: Span) -> SkirmishError:
        return error(self.code, self.message, span, self.help)


def error(code: str, message: str, span: Span, help: Help | None = None) -> SkirmishError:
    return SkirmishError(Diagnostic(code, message, span, help))


def our_fault(failure: Exception, more_advice: str = "") -> Fault:
    """What to say of an exception that no input should have caused."""
    message = f"skirmishlang itself went wrong ({type(failure).__name__}: {failure})"
    return Fault("our-fault", message, f"please report it, with your files{more_advice}")


def whole_file(path: object) -> Span:
    """The place of a mistake that belongs to no line, such as a file that is missing."""
    return Span(Source(str(path), ""))


class Report:
    """Gathers the mistakes of many files, so that they can all be told in one go."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}

    def error(self, code: str, message: str, span: Span, help: Help | None = None) -> None:
        self._found[Diagnostic(code, message, span, help)] = None

    def warn(self, code: str, message: str, span: Span, help: Help | None = None) -> None:
        self._found[Diagnostic(code, message, span, help, "warning")] = None

    def extend(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._found.update(dict.fromkeys(diagnostics))

    def withdraw(self, diagnostics: Iterable[Diagnostic]) -> None:
        for each in diagnostics:
            del self._found[each]

    def __len__(self) -> int:
        return len(self._found)

    @property
    def failed(self) -> bool:
        return any(each.severity == "error" for each in self._found)

    def in_order(self) -> tuple[Diagnostic, ...]:
        files = {name: n for n, name in enumerate(each.span.source.name for each in self._found)}
        return tuple(sorted(self._found, key=lambda d: (files[d.span.source.name], d.span.line)))

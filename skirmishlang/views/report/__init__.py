"""The battle report: a page that plays a recorded battle back, made from the recording alone."""

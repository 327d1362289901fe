"""The errors that akinator raises on purpose."""


class LedgerError(Exception):
    """A cause, what to do about it, and the place in a file when there is one."""

    def __init__(self, cause: str, remedy: str = "", *, file: str = "", line: int = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedy = remedy
        self.file = file
        self.line = line

    @property
    def headline(self) -> str:
        """The cause, after its file and line where they are known."""
        if self.line:
            return f"{self.file}:{self.line}: {self.cause}"
        if self.file:
            return f"{self.file}: {self.cause}"
        return self.cause

    def __str__(self) -> str:
        if self.remedy:
            return f"{self.headline}. {self.remedy}"
        return self.headline


class Refusal(LedgerError):
    """The request or its input is wrong. Nothing was written."""


class Fault(LedgerError):
    """A disk, a lock or git failed. The request itself may be right."""

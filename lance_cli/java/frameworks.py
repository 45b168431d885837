"""The logging frameworks that lance knows, as data."""

from dataclasses import dataclass, replace
from typing import Literal

from lance_cli.statement import LEVELS

Placeholders = Literal["braces", "printf", "indexed", "none"]


@dataclass(frozen=True, slots=True)
class Framework:
    name: str
    types: tuple[str, ...]  # the first is the one to declare
    levels: tuple[str, ...]  # its word for each neutral level
    placeholders: Placeholders
    factory: tuple[str, str] | None = None  # a type, and the call on it with {} for the class
    lombok: str = ""
    level_type: str = ""  # holds the constants that its calls or guards take

    @property
    def is_wrapper(self) -> bool:
        return self.name == "wrapper"

    def word_for(self, level: str) -> str:
        return self.levels[LEVELS.index(level)]


_NO_FATAL = (*LEVELS[:5], "error")
_JUL_LEVELS = ("finer", "fine", "info", "warning", "severe", "severe")
_LETTERS = ("v", "d", "i", "w", "e", "e")

SLF4J = Framework(
    "slf4j",
    ("org.slf4j.Logger", "org.slf4j.ext.XLogger", "org.slf4j.spi.LocationAwareLogger"),
    _NO_FATAL,
    "braces",
    ("org.slf4j.LoggerFactory", "getLogger({}.class)"),
    "lombok.extern.slf4j.Slf4j",
)
LOG4J2 = Framework(
    "log4j2",
    ("org.apache.logging.log4j.Logger",),
    LEVELS,
    "braces",
    ("org.apache.logging.log4j.LogManager", "getLogger({}.class)"),
    "lombok.extern.log4j.Log4j2",
)
LOG4J2_FORMATTER = replace(LOG4J2, placeholders="printf")
LOG4J1 = Framework(
    "log4j1",
    ("org.apache.log4j.Logger",),
    LEVELS,
    "none",
    ("org.apache.log4j.Logger", "getLogger({}.class)"),
    "lombok.extern.log4j.Log4j",
    "org.apache.log4j.Level",
)
LOG4J1_CATEGORY = replace(
    LOG4J1, types=("org.apache.log4j.Category",), levels=("debug", *LEVELS[1:]), lombok=""
)
COMMONS = Framework(
    "commons-logging",
    ("org.apache.commons.logging.Log",),
    LEVELS,
    "none",
    ("org.apache.commons.logging.LogFactory", "getLog({}.class)"),
    "lombok.extern.apachecommons.CommonsLog",
)
JUL = Framework(
    "jul",
    ("java.util.logging.Logger",),
    _JUL_LEVELS,
    "indexed",
    ("java.util.logging.Logger", "getLogger({}.class.getName())"),
    "lombok.extern.java.Log",
    "java.util.logging.Level",
)
SYSTEM = Framework(
    "system",
    ("java.lang.System.Logger",),
    ("trace", "debug", "info", "warning", "error", "error"),
    "indexed",
    ("java.lang.System", "getLogger({}.class.getName())"),
    level_type="java.lang.System.Logger.Level",
)
JBOSS = Framework(
    "jboss",
    ("org.jboss.logging.Logger", "org.jboss.logging.BasicLogger"),
    LEVELS,
    "printf",
    ("org.jboss.logging.Logger", "getLogger({}.class)"),
    "lombok.extern.jbosslog.JBossLog",
    "org.jboss.logging.Logger.Level",
)
FLOGGER = Framework(
    "flogger",
    ("com.google.common.flogger.FluentLogger", "com.google.common.flogger.GoogleLogger"),
    _JUL_LEVELS,
    "printf",
    ("com.google.common.flogger.FluentLogger", "forEnclosingClass()"),
    "lombok.extern.flogger.Flogger",
)
NETTY = Framework(
    "netty",
    ("io.netty.util.internal.logging.InternalLogger",),
    _NO_FATAL,
    "braces",
    ("io.netty.util.internal.logging.InternalLoggerFactory", "getInstance({}.class)"),
)
ANDROID = Framework("android", ("android.util.Log",), _LETTERS, "none")
TIMBER = Framework("timber", ("timber.log.Timber",), _LETTERS, "printf")

FRAMEWORKS = (SLF4J, LOG4J2, LOG4J1, COMMONS, JUL, SYSTEM, JBOSS, FLOGGER, NETTY, ANDROID, TIMBER)
BY_NAME = {framework.name: framework for framework in FRAMEWORKS}
BY_TYPE = {name: framework for framework in (*FRAMEWORKS, LOG4J1_CATEGORY) for name in framework.types}
BY_ANNOTATION = {framework.lombok: framework for framework in FRAMEWORKS if framework.lombok} | {
    "lombok.extern.slf4j.XSlf4j": SLF4J
}

# Every framework's words for levels, lower-cased, as neutral levels.
LEVEL_OF = (
    {level: level for level in LEVELS}
    | dict(zip(_JUL_LEVELS[:5], LEVELS, strict=False))
    | dict(zip(_LETTERS[:5], LEVELS, strict=False))
    | {"finest": "trace", "config": "debug", "wtf": "fatal"}
)


def wrapper(type_name: str) -> Framework:
    """A project's own logger type. What can be called on it is learned from its existing calls."""
    return Framework("wrapper", (type_name,), LEVELS, "none")

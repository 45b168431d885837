"""Which class can be given a logger without a change to how it behaves."""

import re

from lance_cli.java import loggers, syntax
from lance_cli.java.declarations import TypeDeclaration
from lance_cli.java.memo import per_unit

# Library types that are known not to be Serializable. Any other may be.
_NOT_SERIALIZABLE = re.compile(
    r"(?:java\.[\w.]+\.)?(?:Object|Thread|ThreadLocal|Runnable|Callable|(?:Auto)?Closeable|Cloneable|Flushable"
    r"|Compara(?:ble|tor)|Itera(?:ble|tor)|Enumeration|CharSequence|Appendable|(?:URL)?ClassLoader|TimerTask"
    r"|(?:Abstract)?(?:Collection|List|Set|Map|Queue|ExecutorService)|(?:Map\.)?Entry|Future|Executor|ThreadFactory"
    r"|(?:Scheduled)?ThreadPoolExecutor|InvocationHandler|(?:Simple)?FileVisitor|File(?:name)?Filter"
    r"|(?:Filter|Buffered|ByteArray|Data)?(?:(?:In|Out)putStream|Reader|Writer)"
    r"|(?:Bi)?(?:Function|Consumer|Predicate)|Supplier|(?:Un|Bin)aryOperator|(?:Thread\.)?UncaughtExceptionHandler)"
    r"|java\.(?:sql|util\.function|nio\.channels)\.\w+(?<!Exception)(?<!Warning)(?<!Date)(?<!Time)(?<!Timestamp)"
    r"|(?:javax|jakarta)\.(?:servlet\.(?:Filter|\w+Listener)|validation\.ConstraintValidator|inject\.Provider)"
    r"|org\.springframework\.[\w.]+(?:Aware|InitializingBean|DisposableBean|FactoryBean|Listener|Lifecycle|Runner"
    r"|Ordered|Configurer|PostProcessor|Converter|HealthIndicator|HandlerInterceptor|OncePerRequestFilter|Service)"
    r"|com\.google\.inject\.(?:Provider|Module|AbstractModule)|org\.osgi\.framework\.BundleActivator"
    r"|android(?:x)?\.[\w.]+(?:Activity|Fragment|Service|Application|Receiver|View|ViewModel|Listener)"
)
_PART_OF_LOGGING = re.compile(r"(?:logging|log4j|logback|slf4j)\.|Appender")
_COMPONENTS = ("Component", "Service", "Repository", "Controller", "RestController", "Singleton")


def host_for(owner: TypeDeclaration) -> TypeDeclaration | None:
    """The outermost class around some code that can take a static logger."""
    return next(filter(_can_host, reversed(list(owner.enclosing()))), None)


def is_part_of_logging(owner: TypeDeclaration) -> bool:
    """A log in an appender, or in a logger, would call itself."""
    return any(
        loggers.framework_of(around.name, around) or any(map(_PART_OF_LOGGING.search, around.lineage.foreign))
        for around in owner.enclosing()
    )


@per_unit
def _can_host(declared: TypeDeclaration) -> bool:
    # An interface's fields are public. Before Java 16, an inner class can have no static field.
    if declared.is_interface or not declared.name or not declared.is_static:
        return False
    if not all(around.is_member for around in declared.enclosing() if around.outer):
        return False
    if any(member.is_error for member in declared.members):
        return False
    if declared.kind == "enum":
        return syntax.part_of_type(declared.body, "enum_body_declarations") is not None
    return (
        declared.kind == "record"
        or "serialVersionUID" in declared.fields
        or not _may_be_serializable(declared)
    )


def _may_be_serializable(declared: TypeDeclaration) -> bool:
    """A first static initialiser would change the implicit serialVersionUID. Enums and records have none."""
    return not all(map(_NOT_SERIALIZABLE.fullmatch, declared.lineage.foreign))


def can_take_instance_field(host: TypeDeclaration) -> bool:
    """Reflection sees an instance field, so only a component gets one, if all its code can use it."""
    if host.kind != "class" or not host.has_annotation(*_COMPONENTS) or _may_be_serializable(host):
        return False
    has_static_code = any(
        member.type != "field_declaration" and "static" in syntax.modifiers(member) for member in host.members
    )
    return not (
        has_static_code
        or host.member_types
        or host.has_annotation("Data", "Value", "ToString", "EqualsAndHashCode")
    )

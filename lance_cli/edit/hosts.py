"""Which class can be given a logger without a change to how it behaves."""

from lance_cli.java import loggers, syntax
from lance_cli.java.declarations import TypeDeclaration
from lance_cli.java.memo import per_unit
from lance_cli.patterns import regex

# Library types that are known not to be Serializable. Any other may be.
_NOT_SERIALIZABLE = regex(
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
    r"|(?:javax|jakarta)\.ws\.rs\.(?:container\.\w+Filter|ext\.ExceptionMapper)|okhttp3\.Interceptor"
    r"|io\.netty\.(?:channel\.\w*(?:Handler(?:Adapter)?|Initializer|Listener)|handler\.codec\.\w+(?:De|En)coder)"
    r"|io\.grpc\.(?:(?:Client|Server)Interceptor|stub\.StreamObserver)"
    r"|org\.apache\.camel\.(?:Processor|builder\.RouteBuilder)"
    r"|org\.apache\.hadoop\.(?:conf\.Configur(?:able|ed)|util\.Tool|io\.Writable(?:Comparable)?"
    r"|mapreduce\.(?:Mapper|Reducer|Record(?:Reader|Writer)|(?:In|Out)putFormat))"
    r"|org\.apache\.kafka\.(?:common\.(?:Configurable|serialization\.(?:S|Des)erializer)"
    r"|connect\.(?:\w+\.(?:Source|Sink)(?:Task|Connector)|transforms\.Transformation|components\.Versioned))"
    r"|android(?:x)?\.[\w.]+(?:Activity|Fragment|Service|Application|Receiver|View|ViewModel|Listener)"
)
_PART_OF_LOGGING = regex(r"(?:logging|log4j|logback|slf4j)\.|Appender")
_COMPONENTS = ("Component", "Service", "Repository", "Controller", "RestController", "Singleton")


def host_for(owner: TypeDeclaration) -> TypeDeclaration | None:
    """The outermost class around some code that can take a static logger."""
    for around in reversed(list(owner.enclosing())):
        # Before Java 11, a nested class reaches a private field through a method that counts as well.
        is_unchanged = around is owner and _has_static_initialiser(around)
        if _can_declare_field(around) and (is_unchanged or not _has_implicit_version(around)):
            return around
    return None


def is_part_of_logging(owner: TypeDeclaration) -> bool:
    """A log in an appender, or in a logger, would call itself."""
    return any(
        loggers.framework_of(around.name, around) or any(map(_PART_OF_LOGGING.search, around.lineage.foreign))
        for around in owner.enclosing()
    )


@per_unit
def _can_declare_field(declared: TypeDeclaration) -> bool:
    # An interface's fields are public. Before Java 16, an inner class can have no static field.
    if declared.is_interface or not declared.name or not declared.is_static:
        return False
    if not all(around.is_member for around in declared.enclosing() if around.outer):
        return False
    if any(member.is_error for member in declared.members):
        return False
    return declared.kind != "enum" or syntax.part_of_type(declared.body, "enum_body_declarations") is not None


def _has_implicit_version(declared: TypeDeclaration) -> bool:
    """A first static initialiser would change the implicit serialVersionUID. Enums and records have none."""
    return (
        declared.kind == "class"
        and "serialVersionUID" not in declared.fields
        and _may_be_serializable(declared)
    )


@per_unit
def _has_static_initialiser(declared: TypeDeclaration) -> bool:
    return any(
        field.is_static and field.initial and any(syntax.outermost(field.initial, syntax.RUNS_CODE))
        for field in declared.fields.values()
    )


def _may_be_serializable(declared: TypeDeclaration) -> bool:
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

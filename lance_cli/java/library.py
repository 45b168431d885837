"""The calls on library types that are known to have no effect and to throw nothing."""

import re
from functools import cache

# Each call is `name:Result`. `?` marks a result that may be null, and `<0>` stands for a type argument.
_SIZED = "size:int isEmpty:boolean"
_MEMBER = "getName:String getDeclaringClass:java.lang.Class toGenericString:String"
_FILE, _PATH, _URI = "java.io.File", "java.nio.file.Path", "java.net.URI"
_PARTITION = "topic:String? partition:int"
_CALLS = {
    "java.lang.String": "length:int isEmpty:boolean trim:String",
    "java.lang.StringBuilder": "length:int",
    "java.lang.Class": "getName:String getSimpleName:String getCanonicalName:String? getTypeName:String",
    "java.lang.Thread": "getName:String isAlive:boolean",
    "java.lang.Enum": "name:String ordinal:int",
    "java.lang.Throwable": "getMessage:String? getLocalizedMessage:String? getCause:Throwable?",
    "java.lang.Integer Long Short Float Double": "intValue:int longValue:long doubleValue:double",
    "java.lang.reflect.Method Field Constructor": _MEMBER,
    _FILE: f"""getName:String getPath:String getAbsolutePath:String getParent:String? getParentFile:{_FILE}?
        getAbsoluteFile:{_FILE}""",
    _PATH: f"getFileName:{_PATH}? getParent:{_PATH}? toAbsolutePath:{_PATH} normalize:{_PATH}",
    "java.nio.ByteBuffer": "position:int limit:int remaining:int capacity:int",
    "java.nio.charset.Charset": "name:String",
    _URI: "getHost:String? getPort:int getPath:String? getScheme:String?",
    "java.net.URL": "getHost:String? getPort:int getPath:String? getProtocol:String",
    "java.net.InetAddress": "getHostAddress:String",
    "java.net.InetSocketAddress": "getHostString:String getPort:int getAddress:java.net.InetAddress?",
    "java.net.Socket": "getPort:int getLocalPort:int getRemoteSocketAddress:Object? getInetAddress:Object?",
    "java.net.ServerSocket": "getLocalPort:int",
    "java.net.http.HttpResponse": "statusCode:int",
    "java.sql.SQLException SQLWarning": "getSQLState:String? getErrorCode:int",
    # Not `toMillis`, which overflows on a span that stands for "for ever".
    "java.time.Duration": "getSeconds:long toMinutes:long toHours:long toDays:long",
    "java.time.Instant": "getEpochSecond:long",
    "java.util.Date": "getTime:long",
    "java.util.Optional": "isPresent:boolean",
    "java.util.Map.Entry": "getKey:<0>? getValue:<1>?",
    """java.util.List Set Map Collection Queue Deque SortedSet SortedMap NavigableSet NavigableMap ArrayList
        LinkedList ArrayDeque PriorityQueue HashMap HashSet TreeMap TreeSet LinkedHashMap LinkedHashSet
        EnumMap EnumSet""": _SIZED,
    """java.util.concurrent.ConcurrentMap ConcurrentHashMap CopyOnWriteArrayList CopyOnWriteArraySet
        LinkedBlockingQueue""": _SIZED,
    "java.util.concurrent.Semaphore": "availablePermits:int",
    "java.util.concurrent.CountDownLatch": "getCount:long",
    "java.util.concurrent.TimeUnit": "name:String",
    "java.util.concurrent.ThreadPoolExecutor": "getCorePoolSize:int getMaximumPoolSize:int",
    "java.util.concurrent.atomic.AtomicInteger AtomicLong": "intValue:int longValue:long",
    "java.util.concurrent.atomic.AtomicInteger": "get:int",
    "java.util.concurrent.atomic.AtomicLong": "get:long",
    "java.util.concurrent.atomic.AtomicBoolean": "get:boolean",
    "java.util.concurrent.atomic.AtomicReference": "get:<0>?",
    "java.util.concurrent.atomic.LongAdder": "sum:long longValue:long",
    "java.util.regex.Pattern": "pattern:String",
    "java.util.zip.ZipEntry": "getName:String getSize:long",
    "java.util.jar.JarEntry": "getName:String getSize:long",
    "javax.management.ObjectName": "getCanonicalName:String",
    "javax.xml.namespace.QName": "getLocalPart:String getNamespaceURI:String",
    **dict.fromkeys(
        (f"{top}.servlet.http.HttpServletRequest" for top in ("javax", "jakarta")),
        "getRequestURI:String? getMethod:String? getServletPath:String? getContextPath:String?",
    ),
    "com.google.common.collect.ImmutableList ImmutableSet ImmutableMap": _SIZED,
    "io.netty.buffer.ByteBuf": "readableBytes:int readerIndex:int writerIndex:int",
    "io.netty.channel.ChannelHandlerContext": "channel:io.netty.channel.Channel name:String",
    "okhttp3.Response": "code:int",
    "org.apache.hadoop.fs.Path": f"getName:String toUri:{_URI}",
    "org.apache.hadoop.fs.FileStatus": "getPath:org.apache.hadoop.fs.Path? getLen:long",
    "org.apache.kafka.common.TopicPartition": _PARTITION,
    "org.apache.kafka.clients.consumer.ConsumerRecord": "topic:String partition:int offset:long",
    "org.apache.kafka.clients.producer.RecordMetadata": f"{_PARTITION} offset:long",
    "org.apache.kafka.connect.data.Field": "name:String? index:int",
    "org.osgi.framework.Bundle": "getSymbolicName:String? getBundleId:long",
    "org.quartz.JobKey TriggerKey": "getName:String getGroup:String",
}


@cache
def harmless_calls() -> dict[str, dict[str, str]]:
    """For each qualified type, the result of each call. In the table, types share the first one's package."""
    found: dict[str, dict[str, str]] = {}
    for listed, calls in _CALLS.items():
        package, _, names = listed.rpartition(".")
        for name in names.split():
            found.setdefault(f"{package}.{name}", {}).update(re.findall(r"(\w+):(\S+)", calls))
    return found

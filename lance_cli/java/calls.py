"""What a method's name says about where its receiver and its arguments end up."""

from lance_cli.patterns import regex

# The result gives away nothing of what went in.
SUMMARISES = regex(
    r"length|size|count|is[A-Z]\w*|has[A-Z]\w*|equals\w*|matches|contains\w*|startsWith|endsWith"
    r"|(?:last)?[iI]ndexOf|compareTo|getClass|(?:mask|redact|hide|obfuscate)\w*|\w+Masked\w*"
)
# The result is the receiver's text in another form.
RESHAPES = regex(
    r"trim|strip\w*|to(?:String|CharArray|LowerCase|UpperCase)|getBytes|intern|clone|replace\w*|orElse\w*"
)
TAKES_PART = regex(r"substring|split|subSequence|group|get|getProperty|getOrDefault|remove|nextToken")
# The result shows what a container holds.
OPENS = regex(
    rf"{RESHAPES.pattern}|{TAKES_PART.pattern}|get(?:Value|First|Last|Left|Right|Second|String)|first|second"
    r"|left|right|values?|entrySet|stream|iterator|next|poll|peek|pop|take|filter|sorted|\w*[mM]ap|collect"
    r"|find\w+|to[A-Z]\w*|as[A-Z]\w*|build|append"
)
READS_BODY = regex(r"get(?:Reader|InputStream|Content\w*Array|Content|Entity|ParameterMap|QueryString)")
READS_FILE = regex(r"read\w*|lines|new(?:BufferedReader|InputStream)|File(?:Reader|InputStream)|Scanner")
# The result is an argument in another form.
CONVERTS = regex(
    r"parse\w*|valueOf|decode\w*|String|Big\w+|Integer|Long|requireNonNull\w*|checkNotNull|trim\w*"
    r"|nullToEmpty|normali[sz]e\w*"
)
# The result has an argument in it.
EMBEDS = regex(
    rf"{CONVERTS.pattern}|encode\w*|from\w+|read(?:Value|Tree)|create|compile|of\w*|asList|singleton\w*|entry"
    r"|copyOf\w*|wrap|join|format\w*|concat|replace\w*|to(?:String|Json\w*|ByteArray)|deepToString"
    r"|writeValueAs\w+|seriali[sz]e\w*|map|flatMap|to\w*Map|orElse\w*|getOrDefault|matcher|UR[IL]|String\w+"
    r"|JSON\w+|\w*(?:Exception|Error|Address|Reader|Stream)|Scanner|File"
)
# The receiver keeps the argument.
KEEPS = regex(
    r"(?:append|add|put|set|print|with|compute)\w*|insert|push|offer|write|header|(?:query|form)?[pP]aram"
    r"|command|merge"
)
LOOKS_UP = regex(r"(?:get|opt|read|remove|lookup|require|find)\w*|header|\w*[pP]aram\w*|property|path|at")
# With a secret's name after it, the last argument is that secret: `setPassword(p)`.
ACCEPTS = regex(r"(?:set|with|add|parse|validate|verify|check|encode|decode|hash|matches|isValid)(?=[A-Z])")
HAS_VERB = regex(
    r"(?:get|find|load|read|create|build|generate|issue|check|verify|validate|parse|send|reset|change|update"
    r"|delete|remove|revoke|refresh|extract|resolve|handle|process|encode|decode|hash|save|store)[A-Z]"
)
# `getCredentialResolver()` gives something that deals in secrets, and is none itself.
GIVES_AGENT = regex(r"get\w+(?:Resolver|Provider|Manager|Factory|Service|Filter|Handler|Validator|Encoder)")
# The position of the secret among the arguments.
TAKES_SECRET = {
    **dict.fromkeys(("setBearerAuth", "hashpw", "checkpw", "SecretKeySpec", "PBEKeySpec"), 0),
    **dict.fromkeys(("InternetAddress", "findByEmail"), 0),
    **dict.fromkeys(("login", "authenticate", "setBasicAuth", "PasswordAuthentication"), 1),
    **{f"UsernamePassword{kind}": 1 for kind in ("Credentials", "Token", "AuthenticationToken")},
    "getConnection": 2,
}

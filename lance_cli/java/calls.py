"""What a method's name says about where its receiver and its arguments end up."""

import re

# The result gives away nothing of what went in.
SUMMARISES = re.compile(
    r"length|size|count|is[A-Z]\w*|has[A-Z]\w*|equals\w*|matches|contains\w*|startsWith|endsWith|(?:last)?[iI]ndexOf|compareTo"
    r"|getClass|(?:mask|redact|hide|obfuscate)\w*"
)
# The result is the receiver's text in another form, or a part of it.
RESHAPES = re.compile(
    r"trim|strip\w*|to(?:String|CharArray|LowerCase|UpperCase)|getBytes|intern|clone|replace\w*|orElse\w*"
)
TAKES_PART = re.compile(r"substring|split|subSequence|group|get|getProperty|getOrDefault|remove|nextToken")
# The result shows what a container holds.
OPENS = re.compile(
    rf"{RESHAPES.pattern}|{TAKES_PART.pattern}|get(?:Value|First|Last|Left|Right|Second|String)|first|second|left|right|value|values"
    r"|entrySet|stream|iterator|next|poll|peek|pop|take|filter|sorted|\w*[mM]ap|collect|find\w+|to[A-Z]\w*|as[A-Z]\w*|build|append"
)
READS_BODY = re.compile(r"get(?:Reader|InputStream|Content\w*Array|Content|Entity|ParameterMap)")
# The result is an argument in another form.
CONVERTS = re.compile(
    r"parse\w*|valueOf|decode\w*|String|Big\w+|Integer|Long|requireNonNull\w*|checkNotNull|trim\w*|nullToEmpty|normali[sz]e\w*"
)
EMBEDS = re.compile(
    rf"{CONVERTS.pattern}|encode\w*|from\w+|read(?:Value|Tree)|create|compile|of\w*|asList|singleton\w*|entry|copyOf\w*|wrap|join"
    r"|format\w*|concat|replace\w*|to(?:String|Json\w*|ByteArray)|deepToString|writeValueAs\w+|seriali[sz]e\w*|\w*[mM]ap|orElse\w*"
    r"|getOrDefault|matcher|UR[IL]|String\w+|JSON\w+|\w*(?:Exception|Error|Address|Reader|Stream)|Scanner|File"
)
KEEPS = re.compile(
    r"append\w*|add\w*|put\w*|set\w*|insert|push|offer|write|print\w*|with\w+|header|\w*[pP]aram|command|compute\w*|merge"
)
LOOKS_UP = re.compile(
    r"(?:get|opt|read|remove|lookup|require|find)\w*|header|\w*[pP]aram\w*|property|path|at"
)
# With a secret's name after it, the last argument is that secret: `setPassword(p)`.
ACCEPTS = re.compile(
    r"(?:set|with|add|parse|validate|verify|check|encode|decode|hash|matches|\w+By|isValid)(?=[A-Z])"
)
# The position of the secret among the arguments.
TAKES_SECRET = {
    "getConnection": 2, "login": 1, "authenticate": 1, "setBasicAuth": 1, "setBearerAuth": 0, "hashpw": 0, "checkpw": 0,
    "SecretKeySpec": 0, "PBEKeySpec": 0, "PasswordAuthentication": 1, "UsernamePasswordCredentials": 1,
    "UsernamePasswordToken": 1, "UsernamePasswordAuthenticationToken": 1, "InternetAddress": 0,
}  # fmt: skip

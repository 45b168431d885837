"""The English verbs that names in code begin with."""

import re

_LISTED = """
abort accept access acknowledge acquire activate add allocate analyze append apply archive assign attach
authenticate authorize await bind broadcast build calculate call cancel change check clean cleanup clear clone
close collect commit compact compare compile complete compress compute configure connect construct consume
convert copy count create deactivate decode decompress decrypt delete deliver deploy deregister deserialize
destroy detach detect determine disable disconnect discover dispatch dispose download drain drop dump emit
enable encode encrypt enqueue establish evaluate evict execute expand expire export extract fetch fill filter
find finish fire fix flush format forward generate get grant handle import index init initialize insert
install instantiate interrupt invalidate invoke join kill launch list listen load locate lock log look lookup
make map mark match merge migrate modify mount move normalize notify obtain open parse pause perform persist
ping poll populate post prepare print probe process produce publish pull purge push put query queue reach read
rebuild receive reconnect record recover redirect refresh register reject release reload remove rename render
renew repair replace replay replicate report request reset resolve restart restore resume retrieve retry
return revoke roll rollback run save scan schedule search seek select send serialize serve set setup shut
shutdown sign skip sleep sort split start stop store submit subscribe suspend sync synchronize take terminate
test transfer transform translate trigger truncate unbind undeploy uninstall unload unlock unpack
unregister unsubscribe unzip update upgrade upload use validate verify wait watch write
"""
VERBS = frozenset(_LISTED.split())
TIDYING = ("close", "flush", "release", "dispose")
ATTEMPT = re.compile(r"(?i)\b(?:(?:fail\w*|unable) to|(?:could|can) ?not) ([a-z]+)")  # and its verb
_DOUBLING = re.compile(r"(?:[gs]et|put|run|stop|drop|scan|skip|split|mit|log|map|zip|transfer|shut|format)$")
_IRREGULAR = {
    "init": "initializing",
    "cleanup": "cleaning up",
    "lookup": "looking up",
    "rollback": "rolling back",
    "setup": "setting up",
    "shutdown": "shutting down",
}


def ing_form(verb: str) -> str:
    regular = verb + verb[-1] if _DOUBLING.search(verb) else verb.removesuffix("e")
    return _IRREGULAR.get(verb, f"{regular}ing")

"""Real git repositories with made-up Java in them."""

import subprocess


def repository(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "Start"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder


def java_file(members):
    return (
        "/** Licensed to you under some terms. */\npackage shop;\nimport org.slf4j.*;\n"
        "class Store {\n    private static final Logger log = LoggerFactory.getLogger(Store.class);\n"
        f"{members}\n}}\n"
    )


def shop(thing, count=20):
    """That many methods with two logs each, and as many without."""
    return java_file(
        "".join(
            f"""
    /** Sells one {thing} from shelf {number}. */
    void sell{thing}{number}(int price) {{
        log.info("Selling {thing} at {{}}", price);
        if (price < {number}) {{
            log.warn("Too cheap");
        }}
    }}

    int count{thing}{number}(int more) {{ return stock({number}) + more; }}
"""
            for number in range(count)
        )
    )


def manifest(path, splits):
    rows = (f"{location}\t\tMIT\t{split}\n" for location, split in splits.items())
    path.write_text("url\tcommit\tlicence\tsplit\n" + "".join(rows))
    return path

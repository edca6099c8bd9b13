import re


def derive_path(item_id):
    """The file that an item is stored in. The fault: both kinds of slash become the same character."""
    return re.sub(r"[/\\]", "_", item_id.replace("%", "%25").replace("_", "%5F")) + ".mp3"

"""The copies of the plugin that a Claude Code profile holds, read from its files so that no program is started."""

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PLUGIN = "backlogc"
MARKETPLACE = "backlog-compiler"


@dataclass(frozen=True)
class Marketplace:
    """`offers` is its plugin's version. A local one is the user's own clone; any other is Claude Code's copy."""

    folder: Path
    is_local: bool
    offers: str | None


@dataclass(frozen=True)
class Installation:
    """`cached` is the version that the cache's files state; `None` if they are gone or are not what was recorded."""

    id: str
    scope: str
    cached: str | None
    marketplace: Marketplace | None

    @property
    def marketplace_name(self) -> str:
        return self.id.partition("@")[2]


def installations(session: Path) -> list[Installation]:
    """Those that a session in this folder would load."""
    folder = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "plugins")
    marketplaces = _object_in(folder / "known_marketplaces.json")
    return [
        _installation(plugin_id, record, marketplaces.get(plugin_id.partition("@")[2]))
        for plugin_id, records in _object_in(folder / "installed_plugins.json").get("plugins", {}).items()
        if plugin_id.startswith(f"{PLUGIN}@")
        for record in records
        if session.is_relative_to(record.get("projectPath") or session)
    ]


def _installation(plugin_id: str, record: dict[str, Any], known: dict[str, Any] | None) -> Installation:
    marketplace = None
    if known:
        folder = Path(known["installLocation"])
        marketplace = Marketplace(folder, known["source"]["source"] == "directory", _version_in(folder / "plugin"))
    cached = _version_in(Path(record["installPath"]))
    return Installation(plugin_id, record["scope"], cached if cached == record["version"] else None, marketplace)


def _version_in(plugin: Path) -> str | None:
    try:
        return str(_object_in(plugin / ".claude-plugin" / "plugin.json")["version"])
    except (ValueError, KeyError):
        return None


def _object_in(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}

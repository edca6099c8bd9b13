"""Whether the installed plugin matches the installed command."""

import shlex
import sys
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from backlog.health.check import Check
from backlog.health.profile import MARKETPLACE, PLUGIN, Installation, installations
from backlog.health.versions import is_older

_ADD_CLONE = "claude plugin marketplace add PATH_OF_YOUR_CLONE"


def check_plugin(folder: Path) -> Iterator[Check]:
    try:
        found = installations(folder)
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        # The files are Claude Code's own, and a change in their form must not stop a sprint.
        yield Check("plugin", "note", "Claude Code's list of plugins could not be read", "claude plugin list")
        return
    if not found:
        install = f"{_ADD_CLONE} && claude plugin install {PLUGIN}@{MARKETPLACE}"
        yield Check("plugin", "note", "the Claude Code plugin is not installed; it is optional", install)
    yield from (_check(installation, version("backlog-compiler")) for installation in found)


def _check(plugin: Installation, wanted: str) -> Check:
    marketplace = plugin.marketplace
    if not plugin.cached:
        return Check("plugin", "fault", f"the installed copy of {plugin.id} is damaged", _reinstall(plugin))
    if marketplace and marketplace.is_local and not marketplace.offers:
        message = f"{plugin.id} was installed from {marketplace.folder}, where it no longer is"
        return Check("plugin", "fault", message, _ADD_CLONE)
    # Claude Code loads the plugin of a local marketplace from the clone itself, and others from the cache.
    loaded = marketplace.offers if marketplace and marketplace.is_local else None
    for stale in (each for each in (loaded, plugin.cached) if each and each != wanted):
        message = f"the installed plugin {plugin.id} is {stale}, and this backlogc is {wanted}"
        return Check("plugin", "fault", message, _update(plugin, wanted))
    return Check("plugin", "ok", f"{plugin.id} {wanted}")


def _update(plugin: Installation, wanted: str) -> str:
    """Brings whichever is behind up to date: the command, the clone or the cache."""
    marketplace = plugin.marketplace
    steps = [
        f"claude plugin marketplace update {plugin.marketplace_name}",
        f"claude plugin update {plugin.id} --scope {plugin.scope}",
    ]
    if not marketplace:
        steps[0] = _ADD_CLONE
    elif marketplace.offers and is_older(wanted, marketplace.offers):
        steps.insert(0, _install_command(marketplace.folder))
    elif marketplace.is_local and marketplace.offers != wanted:
        steps.insert(0, shlex.join(["git", "-C", str(marketplace.folder), "pull"]))
    return " && ".join(steps)


def _reinstall(plugin: Installation) -> str:
    """An update does nothing when the recorded version is current."""
    return " && ".join(f"claude plugin {verb} {plugin.id} --scope {plugin.scope}" for verb in ("uninstall", "install"))


def _install_command(clone: Path) -> str:
    """With the tool that installed this copy, known by the file that it leaves in the environment."""
    tools = {
        "uv-receipt.toml": ["uv", "tool", "install", "--reinstall"],
        "pipx_metadata.json": ["pipx", "install", "--force"],
    }
    used = [tool for mark, tool in tools.items() if Path(sys.prefix, mark).exists()]
    return shlex.join([*(used[0] if used else [sys.executable, "-m", "pip", "install"]), str(clone)])

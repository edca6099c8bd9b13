"""Values as YAML text."""

from io import StringIO

from grammar.patch import Patch


def yaml_text(value: object) -> str:
    from ruamel.yaml import YAML

    yaml, text = YAML(), StringIO()
    yaml.width = 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(value, text)
    return text.getvalue()


def patch_text(patch: Patch) -> str:
    ops = [{"op": op.op} | op.model_dump(mode="json", exclude_defaults=True) for op in patch.ops]
    return yaml_text({"version": patch.version} | patch.model_dump(mode="json", exclude_defaults=True) | {"ops": ops})

"""`neatbench methods`: what `--agent` can name."""

from core.contracts import registry
from workbench.cli.options import Json, Plugin, print_json

_HEADINGS = {
    "planner": "Planners, for neatbench play GAME --agent NAME",
    "learner": "Learners, for neatbench train GAME --agent NAME",
}


def methods(plugin: Plugin = None, as_json: Json = False) -> None:
    """List the methods that plan and those that learn."""
    known = list(registry.methods().values())
    if as_json:
        facts = [{"name": each.name, "title": each.title, "kind": each.kind} for each in known]
        print_json({"methods": facts})
        return
    names = max(len(each.name) for each in known)
    titles = max(len(each.title) for each in known)
    for kind, heading in _HEADINGS.items():
        print(heading)
        for each in known:
            if each.kind == kind:
                print(f"  {each.name:{names}}  {each.title:{titles}}  {each.summary}".rstrip())

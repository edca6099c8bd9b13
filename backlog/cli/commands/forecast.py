from backlog.cli.completion import OfEpic
from backlog.cli.options import File, InPlan, Json
from backlog.cli.registry import Panel, command
from backlog.operations import forecasting
from backlog.shell import here
from backlog.views.forecast import show_forecast
from backlog.views.terminal import answer


@command(Panel.CHECK, 7)
def forecast(
    file: File = None,
    epic: OfEpic = None,
    plan: InPlan = None,
    as_json: Json = False,
) -> None:
    """Say by when the open stories are done, with a chance of 50% and of 85%, at the pace in git's history.

    Example: `backlogc forecast docs/backlog.md --epic E2`
    """
    answer(forecasting.forecast(here(file, plan), epic), show_forecast, as_json)

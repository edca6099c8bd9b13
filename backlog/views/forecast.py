"""A forecast, and what it rests on."""

from backlog.operations.forecasting import Forecast
from backlog.views.terminal import paint
from grammar.text.wording import count


def show_forecast(forecast: Forecast) -> str:
    left = count(forecast.remaining, *(("point", "points") if forecast.unit == "points" else ("story", "stories")))
    if not forecast.remaining:
        return f"{left} left."
    lines = [paint(f"{left} left", "bold")]
    lines += [f"  {chance}% by {day}" for chance, day in ((50, forecast.p50), (85, forecast.p85)) if day]
    lines += filter(None, [forecast.reason])
    if forecast.shallow_clone:
        lines.append("This clone is shallow, so earlier history is missing. To get it: git fetch --unshallow")
    if forecast.assumptions:
        lines += [paint("Assumed:", "bold"), *(f"  {each}" for each in forecast.assumptions)]
    return "\n".join(lines)

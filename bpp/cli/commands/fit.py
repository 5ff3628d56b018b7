from pathlib import Path
from typing import Annotated

from typer import Option

from bpp.cli import options
from bpp.cli.logs import LogPaths


def command(
    paths: LogPaths,
    out: Annotated[Path, Option(metavar="DIR", help="The folder of profiles. Those already in it are added to.")],
    player: Annotated[
        list[str] | None, Option("--player", metavar="NAME", help="Fit only this player. May be repeated.")
    ] = None,
    min_hands: Annotated[int, Option(min=1, metavar="N", help="Write no profile of fewer hands than this.")] = 1,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Learn a profile of each player from hand histories."""
    import shlex

    from bpp.base.files import locked
    from bpp.cli.figures import check_figure_path
    from bpp.cli.fit_report import FitReport, require_players
    from bpp.cli.logs import reading_counts, reading_logs
    from bpp.cli.output import print_json, progress
    from bpp.opponents.fitting import Fit
    from bpp.opponents.memory import profile_path, stored_profile

    if plot:
        check_figure_path(plot)
    fit, report = Fit(lambda name: stored_profile(out, name), player or ()), FitReport()
    with locked(out / "profiles"):  # two fits at once would each drop the other's hands
        with reading_logs(paths) as hands:
            for hand in hands:
                fit.add(hand, hands.key)
        require_players(player or (), fit.names_met)
        with progress("Fitting", len(player or fit.names_met)) as advance:
            for profile, added in fit.finish():
                path = profile_path(out, profile.name)
                if player or profile.hands_counted >= min_hands:
                    if added or not path.exists():
                        profile.origin = shlex.join(["bpp", "fit", *(source.name for source in paths[:20])])
                        profile.save(path)
                    report.add(profile, added, path)
                advance(1)
    if json:
        used = {"hands_used": fit.hands_used, "hands_unused": fit.hands_unused, "hands_added": report.added}
        print_json(reading_counts(hands) | {"profiles": {name: str(at) for name, at in report.paths.items()}} | used)
    else:
        report.show(fit, out)
    if plot:
        report.plot(plot)

"""The `co2lib` command. Each subcommand imports what it needs, so that `--help` is instant."""

import io
import signal
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from co2lib.base.checks import InputError

FOLDER = click.Path(file_okay=False, path_type=Path)


class _Commands(click.Group):
    """Every way in which a command can end takes one line."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):  # a Windows pipe has no ₂, for example
                stream.reconfigure(errors="backslashreplace")
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> Any:
        usual = signal.signal(signal.SIGTERM, signal.default_int_handler)  # `kill` is as Ctrl-C
        try:
            with warnings.catch_warnings():
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except (InputError, OSError) as error:
            if isinstance(error, BrokenPipeError):
                raise
            raise click.ClickException(str(error)) from error
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            raise SystemExit(130) from None
        finally:
            signal.signal(signal.SIGTERM, usual)


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    click.echo(f"Warning: {message}", err=True)


@click.group(cls=_Commands, context_settings={"show_default": True})
@click.version_option(package_name="co2lib")
def main() -> None:
    """Build the book, re-run or sweep a chapter, or forecast a series of your own."""


def _execution_options(command: Callable[..., None]) -> Callable[..., None]:
    profiles = click.Choice(["quick", "paper"])
    for option in (
        click.option("--scheduler", metavar="ADDRESS", help="Spread the work over a Dask cluster."),
        click.option("--offline", is_flag=True, help="Use bundled stand-ins for the downloads."),
        click.option("--profile", type=profiles, default="quick", help="Cut or full budgets."),
    ):
        command = option(command)
    return command


@main.command()
@_execution_options
@click.option("-p", "assignments", multiple=True, metavar="CHAPTER.NAME=VALUE", help="A parameter.")
@click.option("--out", type=FOLDER, default="_build", help="Gets html/ and results/.")
def build(**options: Any) -> None:
    """Execute every chapter and render the site."""
    from co2lib.publish import commands

    click.echo(f"Open {commands.build(**options, say=click.echo)}")


def _run_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--only", multiple=True, metavar="SECTION", help="A section to run."),
        click.option("-p", "assignments", multiple=True, metavar="NAME=VALUE", help="A parameter."),
        _execution_options,
        click.argument("notebook", metavar="CHAPTER|NOTEBOOK.ipynb"),
    ):
        command = option(command)
    return command


@main.command()
@_run_options
@click.option("--out", type=FOLDER, help="Gets the results.  [default: _build/runs/CHAPTER]")
def run(notebook: str, out: Path | None, **options: Any) -> None:
    """Execute one chapter, or any notebook, into a page and its exhibits."""
    from co2lib.publish import commands

    out = out or Path("_build", "runs", Path(notebook).stem)
    click.echo(f"Open {commands.run(notebook, out=out, **options)}")


@main.command()
@_run_options
@click.option(
    "-g",
    "axes",
    multiple=True,
    required=True,
    metavar="NAME=V1,V2",
    help="A parameter to vary. 0..4 is a range.",
)
@click.option("--out", type=FOLDER, required=True, help="Gets a folder per point, and a summary.")
def sweep(out: Path, **options: Any) -> None:
    """Execute a chapter at every point of a grid, and show how its claims move."""
    from co2lib.publish.sweep import sweep

    failures = sweep(out=out, **options, say=click.echo)
    for point, error in failures.items():
        click.echo(f"Failed at {point}: {error}", err=True)
    click.echo(f"Open {out / 'sweep.html'}")
    raise SystemExit(1 if failures else 0)


@main.command()
@click.argument("first", type=click.Path(exists=True, path_type=Path), metavar="FOLDER")
@click.argument("second", type=click.Path(exists=True, path_type=Path), metavar="FOLDER")
def diff(first: Path, second: Path) -> None:
    """Show how two outputs' parameters, claims and tables differ."""
    from co2lib.publish.diff import difference, read_outputs

    _report(difference(read_outputs(first), read_outputs(second)))


def _report(difference: Any) -> None:
    click.echo(difference)
    raise SystemExit(1 if difference.found else 0)


@main.command()
@click.argument("notebook", required=False, metavar="[CHAPTER|NOTEBOOK.ipynb]")
def params(notebook: str | None) -> None:
    """List the chapters, or one notebook's parameters and sections."""
    from co2lib.publish import sections, sources

    if notebook is None:
        rows = [(name, sources.Source.find(name).title) for name in sources.chapters()]
    else:
        source = sources.Source.find(notebook)
        rows = [(str(each), each.meaning) for each in source.parameters.values()]
        if names := sections.section_names(source):
            rows.append(("--only SECTION", ", ".join(names)))
    formatter = click.HelpFormatter(max_width=120)
    formatter.write_dl(rows or [("No cell is tagged parameters.", "")], col_max=38)
    click.echo(formatter.getvalue(), nl=False)


@main.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--target", required=True, metavar="COLUMN", help="The column to forecast.")
@click.option("--time", metavar="COLUMN", help="The time column, if it is not obvious.")
@click.option(
    "--where", multiple=True, metavar="COLUMN=VALUE", help="Rows to keep. Also >= and <=."
)
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--decimal", type=click.Choice([".", ","]), help="Settles numbers like 1.234.")
@click.option("--horizon", default=5, help="Periods ahead.")
@click.option("--future", type=click.Path(path_type=Path), help="Times and drivers' future values.")
@click.option("--level", default=0.8, help="The share of outcomes that intervals should hold.")
@click.option(
    "--candidates",
    type=click.Choice(["simple", "all"]),
    default="simple",
    help="With all, the five papers' methods compete too.",
)
@click.option("--seed", default=0, help="Seeds the papers' methods.")
@click.option("--out", type=FOLDER, default="_build/forecast", help="Gets the results.")
def forecast(**options: Any) -> None:
    """Backtest, combine and forecast a column of a CSV file or a workbook."""
    from co2lib.publish import forecast_report

    click.echo(forecast_report.run(**options))


@main.command()
@click.option("--out", type=FOLDER, default="_build", help="A build of the paper profile.")
@click.option("--record", "overwrite", is_flag=True, help="Make this build the recorded run.")
def verify(out: Path, overwrite: bool) -> None:
    """Compare a build's claims with the recorded run."""
    from co2lib.publish import record

    if overwrite:
        record.record(out)
    _report(record.verify(out))

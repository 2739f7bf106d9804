"""The commands and their options. Each imports what it needs when it is called."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from greyflow import __version__
from greyflow.cli.arguments import spread_data
from greyflow.cli.terminal import say
from greyflow.engine.replay import Replay
from greyflow.model.errors import GreyflowError

Command = TypeVar("Command", bound=Callable[..., Any])


def invoke(arguments: list[str], replay: Replay | None = None) -> int:
    try:
        status = greyflow.main(
            spread_data(arguments), "greyflow", standalone_mode=False, obj=replay
        )
    except GreyflowError as error:
        say(str(error), "error")
        return error.exit_status
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return int(status or 0)


def _flow_arguments(command: Command) -> Command:
    data_help = "A data file for the parameter `data`."
    set_help = "Give a parameter a value."
    command = click.option(
        "--set", "assignments", multiple=True, metavar="NAME=VALUE", help=set_help
    )(command)
    command = click.option("--data", multiple=True, metavar="FILE", help=data_help)(command)
    return click.argument("flow")(command)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="greyflow %(version)s")
def greyflow() -> None:
    """Evaluation studies, from a spreadsheet to a report.

    Start with `greyflow init DATA.xlsx`, or with `greyflow init` for a sample study.
    """


@greyflow.command()
@_flow_arguments
@click.option("--sweep", multiple=True, metavar="NAME=A,B,C", help="Run once for each value.")
@click.option("--out", type=Path, metavar="DIR", help="Where results go. [default: out/<flow>]")
@click.option("--force", is_flag=True, help="Run every step, cached or not.")
@click.option("--strict", is_flag=True, help="Exit with status 1 if a check fails.")
@click.option("--jobs", type=click.IntRange(1, 61), default=1, help="Processes for a batch.")
@click.option("--scheduler", metavar="ADDRESS", help="Run a batch on this Dask scheduler.")
@click.option("--watch", is_flag=True, help="Run again whenever an input is saved.")
@click.option("--open", "open_report", is_flag=True, help="Open the report.")
@click.pass_obj
def run(replay: Replay | None, /, **options: Any) -> int:
    """Run a flow file or a built-in flow.

    Several files after --data, a glob, or --sweep make a batch.
    """
    from greyflow.cli.run import RunCommand

    return RunCommand(**options).execute(replay)


@greyflow.command()
@_flow_arguments
@click.argument("output", metavar="STEP[.OUTPUT]")
@click.option("--format", "form", type=click.Choice(["table", "csv", "json"]), default="table")
def show(**options: Any) -> int:
    """Print one table, running only what it needs."""
    from greyflow.cli.show import show_output

    return show_output(**options)


@greyflow.command()
@_flow_arguments
def check(**options: Any) -> int:
    """Find a flow's mistakes, and say which steps would run and why."""
    from greyflow.cli.check import check_flow

    return check_flow(**options)


@greyflow.command()
@_flow_arguments
@click.option("--format", "form", type=click.Choice(["text", "mermaid", "dot"]), default="text")
def graph(**options: Any) -> None:
    """Print the steps in running order, each with those it needs."""
    from greyflow.cli.reference import print_graph

    print_graph(**options)


@greyflow.command()
@click.argument("name", required=False)
def steps(name: str | None) -> None:
    """List the steps, or describe one."""
    from greyflow.cli.reference import print_step, print_steps

    if name is None:
        print_steps()
    else:
        print_step(name)


@greyflow.command()
def flows() -> None:
    """List the built-in flows and their parameters."""
    from greyflow.cli.reference import print_flows

    print_flows()


@greyflow.command()
def schema() -> None:
    """Print the JSON Schema of flows, for completion in an editor."""
    from greyflow.cli.reference import print_schema

    print_schema()


@greyflow.command()
@click.argument("data", type=Path, required=False)
@click.option("--flow", "study", metavar="NAME", help="The built-in flow to start from.")
@click.option("--out", type=Path, metavar="FILE", help="The file to write. [default: flow.yaml]")
@click.option("--language", type=click.Choice(["en", "zh"]), help="[default: that of the headers]")
@click.option("--set", "assignments", multiple=True, metavar="NAME=VALUE", help="Such as sheet=2.")
def init(**options: Any) -> None:
    """Show how a data file is read, and write a flow for it. With no file, write a sample study."""
    from greyflow.cli.init import write_flow

    write_flow(**options)


@greyflow.command()
@_flow_arguments
@click.option("--out", type=Path, default="questionnaire.xlsx", metavar="FILE", show_default=True)
@click.option("--experts", type=click.IntRange(1, 200), default=1, help="A sheet for each.")
def questionnaire(**options: Any) -> None:
    """Write a blank AHP questionnaire from a flow's indicator tree."""
    from greyflow.cli.questionnaire import write_questionnaire

    write_questionnaire(**options)


@greyflow.group()
def cache() -> None:
    """Look at the cache, or empty it."""


@cache.command()
def info() -> None:
    """Say where the cache is and how much it holds."""
    from greyflow.cli.reference import print_cache

    print_cache()


@cache.command()
def clear() -> int:
    """Remove the cache's own files, and nothing else."""
    from greyflow.cli.reference import clear_cache

    return clear_cache()

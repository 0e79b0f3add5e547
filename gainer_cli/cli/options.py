"""The options that several commands share, each declared once."""

import functools
import inspect
import os
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from gainer_cli.config.workspace import Endpoint, Workspace
from gainer_cli.errors import InputError
from gainer_cli.tables.specs import Forms, InputSpec, OwnFiles, TableFormat

if TYPE_CHECKING:
    from gainer_cli.tables.writing import Output

Overrides = Annotated[
    list[str] | None,
    Argument(metavar="[KEY=VALUE]...", help="Settings, such as model=ngr tau=0.1."),
]
FilesAndOverrides = Annotated[
    list[str],
    Argument(metavar="FILE... [KEY=VALUE]...", help="Your tables, then settings such as seed=1."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]
OutputFile = Annotated[
    Path | None, Option("-o", "--output", help="Write here, in the format of its suffix.")
]
Overwrite = Annotated[
    bool, Option("--force", help="Replace the output file even if it may hold typed labels.")
]
RawCells = Annotated[
    bool,
    Option(
        "--raw-cells/--safe-cells",
        help="Write CSV cells as they are, even those that a spreadsheet would run as formulas.",
    ),
]
Jobs = Annotated[int, Option(min=1, help="How many runs go at a time. They share the cores.")]


class LauncherKind(StrEnum):
    local = "local"
    slurm = "slurm"


Launch = Annotated[LauncherKind, Option("--launcher", help="Where the runs execute.")]


def _option(panel: str | None, help: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel=panel, **more)


_folder = functools.partial(_option, "Folders")
_common = functools.partial(_option, None, metavar="COL")
_column = functools.partial(_option, "Other columns and kinds of label", metavar="COL")
_graph = functools.partial(_option, "Graphs", metavar="COL")
_format = functools.partial(_option, "File format")
_llm = functools.partial(_option, "Language model")
_promise = functools.partial(_option, "Promises", min=0, max=1, metavar="SHARE")

Outputs = Annotated[
    Path, _folder("The folder for cached work and reports.", envvar="GAINER_OUTPUTS")
]
File = Annotated[
    Path | None,
    _common("Use this table of your own in place of dataset=.", "--file", metavar="FILE"),
]
Dates = Annotated[
    str | None, _format("Give day-first or month-first, if the dates do not show which.")
]
Track = Annotated[
    str | None, Option(metavar="URI", help="Send the settings, curves and scores to MLflow there.")
]
Report = Annotated[Path | None, Option(help="Also write a report, as one HTML page.")]
ReplaceReport = Annotated[
    bool, Option("--force", help="Let --report replace a file that is no earlier report.")
]
Precision = Annotated[
    float | None,
    _promise("Withhold answers until this share of them is right. 0 drops a saved promise."),
]
Reject = Annotated[
    float | None, _promise("Withhold unfamiliar texts, losing this share of genuine ones.")
]
Other = Annotated[
    str | None, _option("Promises", 'The label that means "none of these".', metavar="LABEL")
]


@dataclass(frozen=True)
class Folders:
    outputs: Outputs = Path("outputs")
    data_dir: Annotated[
        Path, _folder("The folder for downloads and data sets.", envvar="GAINER_DATA")
    ] = Path("data")
    config_dir: Annotated[Path | None, _folder("A folder of your own config groups.")] = None
    vectors: Annotated[Path | None, _folder("Word vectors in GloVe or word2vec text format.")] = (
        None
    )
    llm: Annotated[
        str | None, _llm("The address of a server of the OpenAI chat protocol.", metavar="URL")
    ] = None
    llm_model: Annotated[str | None, _llm("The model to ask there.", metavar="NAME")] = None

    def workspace(self) -> Workspace:
        llm = Endpoint.of(self.llm, self.llm_model)
        return Workspace(
            self.outputs,
            self.data_dir,
            config_dir=self.config_dir,
            vectors_file=self.vectors,
            llm=llm,
        )


@dataclass(frozen=True)
class Layout:
    sep: Annotated[
        str | None, _format("The separator, if it is not a comma, semicolon or tab.")
    ] = None
    quote: Annotated[str, _format("The quote character, or none.")] = '"'
    escape: Annotated[str | None, _format("What stands before a quote in a text, such as \\.")] = (
        None
    )
    encoding: Annotated[
        list[str] | None,
        _format("The text encoding, if it is not UTF-8. Give it once, or once for each file."),
    ] = None
    no_header: Annotated[
        bool, _format("The file has no header. Name its columns by number, from 1.", "--no-header")
    ] = False
    sheet: Annotated[str | None, _format("The one sheet to read, by name or number.")] = None

    def table_format(self) -> TableFormat:
        encoding, header = (self.encoding or ["utf-8"])[0], not self.no_header
        return TableFormat(self.sep, self.quote, encoding, header, self.sheet, escape=self.escape)


@dataclass(frozen=True)
class InputColumns(Layout):
    text: Annotated[
        list[str] | None, _common("The column that holds the texts. Repeat it to join several.")
    ] = None
    id: Annotated[str | None, _graph("The column that holds the ids of the nodes.")] = None
    edges: Annotated[
        Path | None, _graph("A table of edges, with two columns of ids.", metavar="FILE")
    ] = None
    features: Annotated[
        list[str] | None,
        _column("Also learn from this column, or from all that match, as in f*. Repeatable."),
    ] = None

    def input_spec(self, files: int = 1) -> InputSpec:
        if len(self.encoding or [""]) not in (1, files):
            raise InputError("Give --encoding once, or once for each file, in their order.")
        text, features = tuple(self.text or ()), tuple(self.features or ())
        return InputSpec(text, self.id, self.edges, features, self.table_format())


@dataclass(frozen=True)
class Columns(InputColumns):
    label: Annotated[
        list[str] | None,
        _common("The column that holds the labels, which may be empty. Repeat it for 0/1 tags."),
    ] = None
    tags: Annotated[
        str | None, _column("Split each label cell into tags at this separator.", metavar="SEP")
    ] = None
    levels: Annotated[
        str | None,
        _column("Read each label as a path in a tree, with this separator.", metavar="SEP"),
    ] = None
    split: Annotated[
        list[str] | None,
        _column("This column says train, validation or test. Repeat it for several splits."),
    ] = None
    group: Annotated[
        str | None, _column("Rows with the same value in this column stay on one side of a split.")
    ] = None
    classes: Annotated[
        Path | None,
        _common(
            "A file with one class on each line, as name or name: description.", metavar="FILE"
        ),
    ] = None
    exact_labels: Annotated[
        bool,
        _column(
            "Keep apart labels that differ only in case, spacing or Unicode form, or as 0 and 0.0.",
            "--exact-labels/--merge-labels",
        ),
    ] = False
    balance: Annotated[bool, _column("Weigh the classes equally.", "--balance")] = False
    weight: Annotated[str | None, _column("A column of numbers that weigh the rows.")] = None
    decimal: Annotated[
        str | None, _format("The decimal mark of --features, if the numbers do not show it.")
    ] = None
    dates: Dates = None
    edge_weight: Annotated[
        str | None, _graph("The column of --edges that holds their weights.")
    ] = None
    directed: Annotated[
        bool, _graph("An edge informs its target only, and not its source.", "--directed")
    ] = False

    def own_files(self, file: Path | None) -> OwnFiles | None:
        if file is None:
            if self != Columns():
                raise InputError("The column options describe your own table. Name it with --file.")
            return None
        if self.label is None:
            raise InputError("Name the column that holds the labels with --label.")
        return self.of_files([file])

    def of_files(self, files: list[Path]) -> OwnFiles:
        own: tuple[str, ...] = ("tags", "group", "classes", "exact_labels", "balance", "weight")
        own += ("edge_weight", "directed", "levels")
        values = vars(self.input_spec(len(files))) | {name: getattr(self, name) for name in own}
        values["forms"] = Forms.of(self.decimal, self.dates)
        values["splits"] = tuple(dict.fromkeys(self.split or ()))
        values["encodings"] = tuple(self.encoding or ())
        if not (self.text or self.edges or self.sep) and ".txt" in files[0].name.lower():
            from gainer_cli.tables.reading import holds_lines

            if holds_lines(files[0], values["format"].encoding):
                values |= {"text": ("text",), "lines": True}
        label, *more = dict.fromkeys(self.label or [""])
        return OwnFiles(
            files[0], label or None, more_files=tuple(files[1:]), more_labels=tuple(more), **values
        )


@dataclass(frozen=True)
class Writing:
    output: OutputFile = None
    force: Overwrite = False
    raw_cells: RawCells = False

    def of_command(self, command: str) -> "Output":
        from gainer_cli.tables.stamps import Stamp
        from gainer_cli.tables.writing import Output

        return Output(self.output, self.raw_cells, Stamp(f"`gainer {command}`", self.force))


def checked_page(report: Path | None, force: bool, inputs: list[Path], model: Path) -> "Output":
    from gainer_cli.tables.output_files import checked_output
    from gainer_cli.tables.stamps import Stamp
    from gainer_cli.tables.writing import Output

    return checked_output(Output(report, stamp=Stamp("--report", force)), inputs, model)


def files_and_overrides(arguments: list[str]) -> tuple[list[Path], list[str]]:
    """The first is a file. A later one is a setting if it has an = and names no file."""
    files, overrides = [Path(arguments[0])], []
    for text in arguments[1:]:
        if "=" in text and not os.path.exists(text):  # noqa: PTH110, as a setting may be too long for a path
            overrides.append(text)
        else:
            files.append(Path(text))
    return files, overrides


def as_typed(group: Any) -> list[str]:
    """The options that give a group's values, apart from its defaults."""
    typed = []
    for field in fields(group):
        option, value = f"--{field.name.replace('_', '-')}", getattr(group, field.name)
        if value != field.default:
            for each in value if isinstance(value, list) else [value]:
                typed += [option] if each is True else [option, str(each)]
    return typed


def grouped(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of a dataclass parameter as options, and hand the command the whole."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in parameters.items() if is_dataclass(p.annotation)
    }
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @functools.wraps(command)
    def call(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{member: values.pop(member) for member in members[name]})
        command(**values)

    flat = [
        member.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name, parameter in parameters.items()
        for member in (members[name].values() if name in groups else [parameter])
    ]
    call.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return call

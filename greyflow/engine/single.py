"""One run of a flow, from its arguments to its files."""

from collections.abc import Mapping
from pathlib import Path

from greyflow.engine.delivery import Delivery
from greyflow.engine.folders import flow_folder, own_folder
from greyflow.engine.outcome import Listener
from greyflow.engine.plan import make_plan
from greyflow.engine.runner import Runner
from greyflow.engine.store import DiskStore
from greyflow.flow.document import Document
from greyflow.flow.nodes import Node
from greyflow.flow.parameters import bind
from greyflow.model.scalar import Scalar


class SingleRun:
    def __init__(self, document: Document, given: Mapping[str, Node], out: Path | None) -> None:
        self.plan = make_plan(bind(document, given))
        named = given.get("data")
        data = Path(named.replace("\\", "/")) if isinstance(named, Scalar) else None
        if out is None:
            out = flow_folder(document.path)
            out = own_folder(out, data, "data") if data else out
        self.delivery = Delivery(self.plan, out, data, gather=data is not None)
        self.store = DiskStore()

    def runner(self, listener: Listener | None = None, force: bool = False) -> Runner:
        return Runner(
            self.plan,
            self.store,
            label=str(self.delivery.folder),
            listener=listener,
            force=self.plan.steps if force else (),
        )

    def run(self, listener: Listener | None = None, force: bool = False) -> Runner:
        runner = self.runner(listener, force)
        self.delivery.deliver(runner.run())
        self.store.trim()
        return runner

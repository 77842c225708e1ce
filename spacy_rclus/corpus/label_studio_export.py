"""Writing Label Studio tasks, and the labeling configuration that they need."""

from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from .label_studio import format_relation_label
from .record import Record, collect_spans, remove_output_keys

CONTROL_NAME, OBJECT_NAME = "label", "text"


@dataclass
class LabelingConfig:
    """The labels of the exported tasks. Label Studio rejects a prediction with an undeclared label."""

    span_labels: set[str] = field(default_factory=set)
    relation_labels: set[str] = field(default_factory=set)

    def to_xml(self) -> str:
        view = ElementTree.Element("View")
        if self.relation_labels:
            relations = ElementTree.SubElement(view, "Relations")
            for label in sorted(self.relation_labels):
                ElementTree.SubElement(relations, "Relation", value=label)
        labels = ElementTree.SubElement(view, "Labels", name=CONTROL_NAME, toName=OBJECT_NAME)
        for label in sorted(self.span_labels or {"ENTITY"}):
            ElementTree.SubElement(labels, "Label", value=label)
        ElementTree.SubElement(view, "Text", name=OBJECT_NAME, value="$text")
        ElementTree.indent(view)
        return ElementTree.tostring(view, encoding="unicode") + "\n"


def get_config_path(tasks_path: Path) -> Path:
    """Return "tasks.xml" for "tasks.json" or "tasks.json.gz"."""
    return tasks_path.with_name(tasks_path.name[: tasks_path.name.lower().rindex(".json")] + ".xml")


def to_label_studio(record: Record, config: LabelingConfig) -> Record:
    """Return a task with the record's spans and relations as a prediction, and add their labels to `config`."""
    data = {k: value for k, value in remove_output_keys(record).items() if k not in ("spans", "relations")}
    if "spans" not in record and "relations" not in record:
        return {"data": data}
    regions: dict[tuple[int, ...], Record] = {}
    for span in collect_spans(record):
        start, end = span["start"], span["end"]
        value = {"start": start, "end": end, "text": record["text"][start:end], "labels": []}
        region = {"id": f"{start}-{end}", "from_name": CONTROL_NAME, "to_name": OBJECT_NAME, "type": "labels"}
        regions.setdefault((start, end), region | {"value": value})["value"]["labels"].append(span["label"])
        config.span_labels.add(span["label"])
    # Label Studio keeps one relation for each ordered pair, so that one has all of the pair's labels.
    labels_by_pair: dict[tuple[str, str], list[str]] = {}
    for relation in record.get("relations", ()):
        pair = regions[tuple(relation["head"])]["id"], regions[tuple(relation["tail"])]["id"]
        label = format_relation_label(relation)
        labels_by_pair.setdefault(pair, []).append(label)
        config.relation_labels |= {label, relation["label"]}
    relations = [
        {"type": "relation", "from_id": head, "to_id": tail, "direction": "right", "labels": labels}
        for (head, tail), labels in labels_by_pair.items()
    ]
    prediction = {"model_version": "spacy-rclus", "result": [*regions.values(), *relations]}
    return {"data": data, "predictions": [prediction]}

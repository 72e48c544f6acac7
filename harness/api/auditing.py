"""Finding a dataset's faults, and mending one kind of them."""

import logging
from typing import Any

from harness import config
from harness.analysis.audit import Audit
from harness.analysis.audit import audit as audit_tasks
from harness.analysis.rectify import Rectification, files_in, folder_for
from harness.analysis.rectify import rectify as rectify_task
from harness.api.arguments import open_catalogue
from harness.api.keywords import takes
from harness.api.outputs import check_outputs
from harness.data.suite import bundled_suites
from harness.files import require_writable_file, write_text
from harness.options import Reference, References, optional_path, several
from harness.reports.pages import audit_page
from harness.text.parsing import DEFAULT_MODEL

log = logging.getLogger(__name__)


@takes(config.DATA)
def audit(
    task: References, *, html: Reference | None = None, lemmas: str | None = None, **options: Any
) -> Audit:
    """Check tasks or suites for repeats, leaks and shortcuts. `html` also writes a page."""
    tasks, page = several(task), optional_path(html)
    not_suites = [one for one in tasks if str(one).lower() not in bundled_suites()]
    catalogue = open_catalogue(options, not_suites)
    if page:
        require_writable_file(page)
        check_outputs({"--html": page}, catalogue=catalogue)
    found = audit_tasks(tasks, catalogue, lemmas)
    if page:
        write_text(page, audit_page(found))
        log.info("Wrote %s", page)
    return found


@takes(config.DATA)
def rectify(
    task: Reference,
    *,
    output: Reference | None = None,
    spacy_model: str = DEFAULT_MODEL,
    force: bool = False,
    **options: Any,
) -> Rectification:
    """Write a task whose paraphrases agree in their named entities, and a record of each change.

    `output` is a folder, ./TASK-rectified by default. `force` replaces its files.
    """
    catalogue = open_catalogue(options)
    source = catalogue.one_sample(catalogue.resolve(task).name)
    folder = folder_for(source, optional_path(output))
    check_outputs({"--output": files_in(folder)}, catalogue=catalogue)
    return rectify_task(source, spacy_model, folder, catalogue, force)

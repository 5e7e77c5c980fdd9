"""The pages, in Gradio. Importing this module needs the `annotate` extra."""

import html
import threading
from collections.abc import Callable
from typing import Any

import gradio as gr

from bnqa.annotation.answering import AnsweringTask
from bnqa.annotation.rating import RatingTask
from bnqa.annotation.study import Page, person_id
from bnqa.errors import BnqaError
from bnqa.text.languages import language

_RATE = """## Rate translations
How well does the translation give the meaning of the source? Judge the meaning first, then the wording.
A name or an abbreviation may be transliterated."""
_SCALE = (
    "0 to 10: wrong · 11 to 29: a few right words · 30 to 50: major mistakes · "
    "51 to 70: understandable, with errors · 71 to 90: keeps the meaning · 91 to 100: perfect"
)
_ANSWER = """## Answer questions
Read the story, and answer each question from it as briefly as you can. An answer cannot be changed."""

# Fonts are the computer's own, so that the page asks nothing of the network.
_FONTS = [gr.themes.Font(name) for name in ("Noto Sans", "Noto Sans Bengali", "system-ui", "sans-serif")]
_THEME = gr.themes.Base(font=_FONTS, font_mono=[gr.themes.Font("monospace")])
_STYLE = """
.gradio-container { width: 100%; max-width: 56rem !important; margin: auto; }
#page .label { margin: 1rem 0 0.25rem; color: var(--body-text-color-subdued); }
#page .text { padding: 0.6rem 1rem; border-radius: 0.5rem; background: var(--background-fill-secondary);
  font-size: 1.2rem; line-height: 1.8; white-space: pre-wrap; overflow-wrap: anywhere; }
#page .html-container { padding: 0; }
#page progress { width: 100%; height: 0.5rem; border: 0; background: var(--border-color-primary); }
#page progress::-webkit-progress-bar { background: none; }
#page progress::-webkit-progress-value { background: var(--color-accent); }
#answer input { font-size: 1.2rem; line-height: 1.8; }
"""
_EVENT = {"api_visibility": "private", "show_progress": "hidden"}
_ENABLE = "() => ({__type__: 'update', interactive: true})"


def serve(task: RatingTask | AnsweringTask, host: str, port: int | None) -> str:
    """Start the app in the background, and give its address."""
    _, address, _ = _build(task).launch(
        server_name=host,
        server_port=port,
        share=False,
        ssr_mode=False,
        mcp_server=False,
        enable_monitoring=False,
        max_file_size=0,
        footer_links=[],
        quiet=True,
        prevent_thread_lock=True,
        theme=_THEME.set(body_text_color_subdued="*neutral_600"),
        css=_STYLE,
    )
    return str(address)


def _build(task: RatingTask | AnsweringTask) -> gr.Blocks:
    is_rating = isinstance(task, RatingTask)
    lock = threading.Lock()

    def turn_page(typed: str, work: Callable[[str], None] = lambda _: None) -> dict[Any, Any]:
        try:
            name = person_id(typed)
            with lock:
                work(name)
                page = task.page(name)
        except BnqaError as error:
            raise gr.Error(html.escape(str(error)), print_exception=False) from error
        return {
            remembered: name,
            person: name,
            key: page.key,
            view: _html(page, name, "translations" if is_rating else "conversations"),
            welcome: gr.update(visible=False),
            form: gr.update(visible=bool(page.texts)),
            entry: 50 if is_rating else "",
            save: gr.update(interactive=not is_rating),
        }

    def start(typed: str | None) -> dict[Any, Any]:
        return turn_page(typed or "")

    def submit(typed: str, asked: str, value: Any) -> dict[Any, Any]:
        return turn_page(typed, lambda name: task.save(name, asked, value))

    with gr.Blocks(title="bnqa", analytics_enabled=False) as app:
        # The browser holds who is asked what, so there is no session to expire.
        remembered = gr.BrowserState("", storage_key="bnqa-person", secret="bnqa")
        key = gr.Textbox(visible=False)
        gr.Markdown(_RATE if is_rating else _ANSWER)
        with gr.Column() as welcome:
            person = gr.Textbox(label="Your id", info="New here? Leave this empty, and you will get one.")
            begin = gr.Button("Start", variant="primary")
        view = gr.HTML(elem_id="page", js_on_load=None)
        words = []
        with gr.Column(visible=False) as form:
            if is_rating:
                entry = gr.Slider(0, 100, 50, step=1, label="Rating", info=_SCALE, buttons=[])
            else:
                entry = gr.Textbox(label="Your answer", max_lines=1, elem_id="answer")
                with gr.Row():
                    row = language(task.language)
                    words = [gr.Button(word) for word in (row.yes, row.no, row.unknown)]
            save = gr.Button("Save and go on", variant="primary")

        outputs = [remembered, person, key, view, welcome, form, entry, save]
        app.load(lambda name: name, remembered, person, **_EVENT)
        gr.on([begin.click, person.submit], start, person, outputs, **_EVENT)
        save.click(submit, [person, key, entry], outputs, **_EVENT)
        if is_rating:  # Saving waits for the slider, or a double click would rate the next one 50.
            gr.on([entry.input, entry.release], None, None, save, js=_ENABLE)
        else:
            entry.submit(submit, [person, key, entry], outputs, **_EVENT)
        for word in words:  # These only fill the box, for the same reason.
            word.click(None, word, entry, js="word => word")
    return app


def _html(page: Page, person: str, unit: str) -> str:
    parts = [
        f"<p>{page.done} of {page.total} {unit} done. ",
        f"Your id is <b>{person}</b>: keep it to carry on elsewhere.</p>",
        f'<progress value="{page.done}" max="{page.total}" aria-label="Progress"></progress>',
        *(
            f'<p class="label">{label}</p><div class="text" lang="{code}">{html.escape(text)}</div>'
            for label, text, code in page.texts
        ),
    ]
    return "".join(parts) + ("" if page.texts else "<h3>That was all. Thank you!</h3>")

"""A model server on loopback that makes the tool calls of a script, and then says that it is done.

It speaks as much of OpenAI's Responses API and of the Gemini API as Codex and Gemini CLI need.
"""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class ToolCall(NamedTuple):
    """One call that the model makes. Text in place of arguments is a free-form tool's input."""

    name: str
    arguments: dict | str


class ScriptedModel(ThreadingHTTPServer):
    """Answers each request with the script's next call, and keeps the requests."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Exchange)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.remaining = list(script)
        self.requests = []


class _Exchange(BaseHTTPRequestHandler):
    def do_POST(self):
        request = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path.endswith("/responses"):
            events_for = _responses_events
        elif ":streamGenerateContent" in self.path:
            events_for = _gemini_events
        else:
            self.send_error(404)
            return
        model = self.server
        model.requests.append(request)
        call = model.remaining.pop(0) if model.remaining else None
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events_for(call, f"call-{len(model.requests)}"):
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *arguments):
        """Keep the access log out of a failed test's output."""


def _responses_events(call, call_id):
    if call is None:
        content = [{"type": "output_text", "text": "Done."}]
        item = {"type": "message", "role": "assistant", "content": content}
    elif isinstance(call.arguments, str):
        item = {"type": "custom_tool_call", "name": call.name, "input": call.arguments}
    else:
        item = {"type": "function_call", "name": call.name, "arguments": json.dumps(call.arguments)}
    return [
        {"type": "response.output_item.done", "item": {**item, "call_id": call_id}},
        {"type": "response.completed", "response": {"id": call_id}},
    ]


def _gemini_events(call, call_id):
    if call is None:
        part = {"text": "Done."}
    else:
        part = {"functionCall": {"id": call_id, "name": call.name, "args": call.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate]}]

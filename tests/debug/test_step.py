"""`vrsref step`, at its console and as a debug adapter. The values are those of test_shader.py."""

import json
import re
import unittest

from scenes import WithScenes, run


class Console(WithScenes):
    def converse(self, *exchanges):
        """Each is a command, and a part of its answer."""
        script = "".join(f"{command}\n" for command, _ in exchanges)
        answers = self.output("step", self.scene("lit.frag"), "--pixel", "5,4", input=script).split("(step) ")[1:]
        self.assertEqual(len(answers), len(exchanges))
        for answer, (command, part) in zip(answers, exchanges):
            self.assertIn(part, answer, command)

    def test_forwards_and_backwards(self):
        self.converse(
            ("rs", "error: this is the beginning"), ("next", "pipeline     1x1"), ("", "primitive    1x1 (absent)"),
            ("finish", "lit.frag:15  Light lights[2]"), ("print sum", "sum has no value yet"),
            ("break falloff", "lit.frag:10"), ("continue", "Breakpoint in falloff"), ("c", "lit.frag:10"),
            ("where", "falloff, at lit.frag:10  count++;\nmain, at lit.frag:19"), ("p light.at.x", "= 8.5  exact"),
            ("n", "count = 2  exact\nlit.frag:11"), ("p sum", 'no variable "sum" here'), ("rn", "lit.frag:10"),
            ("p count", "count = 1"), ("reverse-continue", "Breakpoint"), ("p light.power", "= 26"), ("delete", ""),
            ("rf", "In main\nlit.frag:19"), ("n", "part = 1  in 0.99"), ("rn", "lit.frag:19"), ("s", "In falloff"),
            ("b lit.frag:27", ""), ("c", "lit.frag:27"), ("p sum", "sum = 7"), ("n", "lit.frag:29"),
            ("p sum", "sum = 3"), ("p part", "no variable"), ("locals", "lights[1].power = 50"),
            ("globals", "place = (5.5, 4.5)"), ("c", "output 0     (3, 17, 2, 96)"), ("p color.g", "= 17"),
            ("n", "error: this is the end"))

    def test_mistakes_are_answered(self):
        self.converse(
            ("jump", 'no command "jump"'), ("next 2", "takes no operand"), ("print", "takes NAME"),
            ("b 24", "executes nothing on lit.frag:24"), ("b dim.frag:3", 'no file "dim.frag"'), ("b shade", "neither"),
            ("b 30", "Breakpoint"), ("c", ""), ("p lights[2]", "which has no [2]"), ("p place.z", "which has no .z"),
            ("p lights[", "which has no ["), ("p %0", "no variable"))


def framed(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def request(command, **arguments):
    return framed(json.dumps({"seq": 7, "type": "request", "command": command, "arguments": arguments}).encode())


class Adapter(WithScenes):
    def exchange(self, *messages):
        """Gives the responses, each with the event that follows it."""
        done = run("step", "--dap", input=b"".join(messages), cwd=self.folder)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        responses, rest, count = [], done.stdout, 0
        while rest:
            header = re.match(rb"Content-Length: (\d+)\r\n\r\n", rest)
            end = header.end() + int(header[1])
            message, rest, count = json.loads(rest[header.end():end]), rest[end:], count + 1
            self.assertEqual(message["seq"], count)
            if message["type"] == "event":
                responses[-1]["then"] = (message["event"], message.get("body", {}).get("reason"))
            else:
                responses.append(message)
        return responses

    def test_a_breakpoint_a_step_and_a_variable(self):
        source = {"path": str(self.folder / "lit.frag")}
        script = [request("initialize", adapterID="vrsref"),
                  request("launch", program=str(self.scene("lit.frag")), pixel=[5, 4], stopOnEntry=False, **{"pass": 0}),
                  request("setBreakpoints", source=source, breakpoints=[{"line": 11}, {"line": 24}]),
                  request("configurationDone"), request("next", threadId=1), request("stackTrace", threadId=1)]
        ready, launched, points, begun, stepped, stack = self.exchange(*script)
        self.assertTrue(ready["body"]["supportsStepBack"])
        self.assertEqual([launched["then"], begun["then"], stepped["then"]],
                         [("initialized", None), ("stopped", "breakpoint"), ("stopped", "step")])
        self.assertEqual([point["verified"] for point in points["body"]["breakpoints"]], [True, False])
        frames = stack["body"]["stackFrames"]
        self.assertEqual([(frame["name"], frame["line"], frame["source"]["path"]) for frame in frames],
                         [("falloff", 12, source["path"]), ("main", 19, source["path"])])

        script.append(request("scopes", frameId=frames[0]["id"]))
        scopes = {scope["name"]: scope["variablesReference"] for scope in self.exchange(*script)[-1]["body"]["scopes"]}
        script.append(request("variables", variablesReference=scopes["Locals"]))
        found = {variable["name"]: variable for variable in self.exchange(*script)[-1]["body"]["variables"]}
        self.assertEqual((found["way"]["value"], found["way"]["type"], found["count"]["value"]), ("(-5, -1)", "float2", "1"))

        light, outer, _, earlier, _, later, *_, end = self.exchange(
            *script, request("variables", variablesReference=found["light"]["variablesReference"]),
            request("evaluate", expression="lights[1].power", frameId=frames[1]["id"]),
            request("stepBack"), request("evaluate", expression="way"),
            request("continue"), request("evaluate", expression="count"), request("continue"), request("continue"))[len(script):]
        self.assertEqual([(part["name"], part["value"]) for part in light["body"]["variables"]], [("at", "(0.5, 3.5)"), ("power", "26")])
        self.assertEqual((outer["body"]["result"], earlier["message"], later["body"]["result"]), ("50", "way has no value yet", "2"))
        self.assertEqual(end["then"], ("terminated", None))

    def test_an_edited_file_gives_way_to_the_text_in_the_module(self):
        scene = self.scene(self.compile("lit.frag", "-g"))
        text = (self.folder / "lit.frag").read_text()
        (self.folder / "lit.frag").write_text("\n" + text)
        script = [request("launch", program=str(scene), pixel=[5, 4]), request("configurationDone"), request("stackTrace"),
                  request("source", sourceReference=1), request("stepOut"), request("stackTrace"), request("source", sourceReference=2)]
        _, _, entry, decision, _, first, source = (response["body"] for response in self.exchange(*script))
        self.assertEqual((entry["stackFrames"][0]["name"], entry["stackFrames"][0]["source"]["sourceReference"]), ("the rate decision", 1))
        self.assertIn("KEEP(1x1, 1x1)", decision["content"])
        self.assertEqual((first["stackFrames"][0]["source"], source["content"]), ({"name": "lit.frag", "sourceReference": 2}, text))

    def test_malformed_messages_get_errors(self):
        scene = str(self.scene("lit.frag"))
        before = [(b"Length: 2\r\n\r\n", "Content-Length"), (b"Content-Length: -5\r\n\r\n", "Content-Length"),
                  (b"Content-Length: 99999999999999999999\r\n\r\n", "Content-Length"), (framed(b"{\xff"), "the message:1:"),
                  (framed(b"[]"), "object"), (framed(b'{"seq": 1, "type": "request", "command": 3}'), '"command"'),
                  (framed(b'{"seq": 1, "type": "request", "command": "next", "arguments": 3}'), "takes an object"),
                  (request("goto"), "not supported"), (request("next"), "nothing has been launched"),
                  (request("launch", program=scene), "which pixel"), (request("launch", pixel=[0, 0]), "which capture"),
                  (request("launch", program=3, pixel=[0, 0]), "a string"), (request("launch", program=scene, pixel=[-1, "2"]), "whole numbers"),
                  (request("launch", program=scene, pixel=[99, 0]), "outside the frame"),
                  (request("launch", program=scene, pixel=[0, 0], profile="none"), "none"),
                  (request("launch", program=scene, pixel=[0, 0], **{"pass": "sky"}), "no pass has")]
        after = [(request("launch"), "already"), (request("variables", variablesReference=1), "not one that was given"),
                 (request("variables", variablesReference=-1), "not one that was given"), (request("scopes", frameId=9), "not a frame"),
                 (request("source", sourceReference=3), "no such source"), (request("evaluate", expression=4), "expression"),
                 (request("setBreakpoints", source={}, breakpoints=4), "array")]
        responses = self.exchange(*(message for message, _ in before), request("launch", program=scene, pixel=[5, 4]),
                                  *(message for message, _ in after), b"Content-Length: 50\r\n\r\n{")
        self.assertTrue(responses.pop(len(before))["success"])
        self.assertEqual(len(responses), len(before + after))
        for response, (message, part) in zip(responses, before + after):
            self.assertFalse(response["success"], message)
            self.assertIn(part, response["message"])


if __name__ == "__main__":
    unittest.main()

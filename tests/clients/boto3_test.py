"""boto3 against countersign agentcore. ClientsTest.cpp provides what support.js describes."""
import json
import os
import runpy
import subprocess
import sys
import unittest
from types import SimpleNamespace
from unittest import mock

import boto3
from botocore.config import Config

INTERPRETER = {"codeInterpreterIdentifier": "aws.codeinterpreter.v1"}
PRINT_TITLE = """(async (address, headers, page) => {
  const browser = await require('playwright-core').chromium.connectOverCDP(address, { headers: JSON.parse(headers) });
  const [tab] = browser.contexts()[0].pages();
  await tab.goto(page);
  console.log(await tab.title());
  await browser.close();
})(...process.argv.slice(1))"""


class BrowserClient:
    """Stands in for the class of AWS's bedrock-agentcore package, with the members that the adapter uses."""

    def __init__(self, client):
        self.client, self.region, self.session_id = client, client.meta.region_name, None

    def start(self):
        self.session_id = self.client.start_browser_session(browserIdentifier="aws.browser.v1")["sessionId"]

    def get_session(self):
        return self.client.get_browser_session(browserIdentifier="aws.browser.v1", sessionId=self.session_id)


class Boto3Test(unittest.TestCase):
    def setUp(self):
        server = self.enterContext(subprocess.Popen(
            "countersign agentcore --json --listen 127.0.0.1:0 --policy plain".split(), stdout=subprocess.PIPE))
        self.addCleanup(server.kill)
        self.settings = {"endpoint_url": json.loads(server.stdout.readline())["endpoint"], "region_name": "us-west-2",
                         "aws_access_key_id": "agent", "aws_secret_access_key": os.environ["COUNTERSIGN_TOKEN"]}
        self.client = boto3.client("bedrock-agentcore", **self.settings)
        self.session = INTERPRETER | {
            "sessionId": self.client.start_code_interpreter_session(**INTERPRETER, name="test")["sessionId"]}

    def invoke(self, name, **arguments):
        [event] = self.client.invoke_code_interpreter(**self.session, name=name, arguments=arguments)["stream"]
        return event["result"]

    def printed(self, code):
        return self.invoke("executeCode", language="python", code=code)["structuredContent"]["stdout"]

    def test_all_nine_tools(self):
        blob = bytes(range(256)) * (17 << 12)  # The most that one call reads.
        self.invoke("writeFiles", content=[{"path": "a.bin", "blob": blob}, {"path": "b.txt", "text": "é"}])
        self.assertEqual(self.printed("print(open('b.txt').read())"), "é")
        self.assertTrue(self.invoke("readFiles", paths=["a.bin"])["content"][0]["resource"]["blob"] == blob)
        self.invoke("removeFiles", paths=["a.bin"])
        self.assertEqual([each["name"] for each in self.invoke("listFiles")["content"]], ["b.txt", "inputs", "outputs"])
        self.assertTrue(self.invoke("executeCommand", command="cat a.bin")["isError"])
        task = self.invoke("startCommandExecution", command="sleep 600")["structuredContent"]["taskId"]
        self.invoke("stopTask", taskId=task)
        self.assertEqual(self.invoke("getTask", taskId=task)["structuredContent"]["taskStatus"], "canceled")

    def test_a_long_call_gives_one_event(self):
        self.assertEqual(self.printed("import time; time.sleep(2); 1"), "1")

    def test_a_client_that_times_out_and_tries_again_runs_code_once(self):
        self.printed("import time; runs = 0")
        retries = {"mode": "standard", "max_attempts": 20}
        self.client = boto3.client("bedrock-agentcore", config=Config(read_timeout=0.3, retries=retries),
                                   **self.settings)
        response = self.client.invoke_code_interpreter(
            **self.session, name="executeCode", arguments={"code": "runs += 1; time.sleep(0.5)"})
        self.assertGreater(response["ResponseMetadata"]["RetryAttempts"], 0)
        self.assertEqual(len(list(response["stream"])), 1)
        self.assertEqual(self.printed("runs"), "1")

    def test_sessions_and_errors(self):
        self.assertEqual(self.client.get_code_interpreter_session(**self.session)["name"], "test")
        self.client.stop_code_interpreter_session(**self.session)
        listed = self.client.list_code_interpreter_sessions(**INTERPRETER)["items"][0]
        self.assertEqual((listed["sessionId"], listed["status"]), (self.session["sessionId"], "TERMINATED"))
        self.assertRaises(self.client.exceptions.ResourceNotFoundException, self.printed, "1")
        self.session["sessionId"] = "unknown"
        self.assertRaises(self.client.exceptions.ResourceNotFoundException, self.printed, "1")

    def test_the_control_plane(self):
        control = boto3.client("bedrock-agentcore-control", **self.settings)
        pages = control.get_paginator("list_code_interpreters").paginate(PaginationConfig={"PageSize": 1})
        ids = [each["codeInterpreterId"] for page in pages for each in page["codeInterpreterSummaries"]]
        self.assertEqual([control.get_code_interpreter(codeInterpreterId=each)["name"] for each in ids],
                         ["plain", "plain", "shares_nothing", "shares_output"])
        self.assertRaises(control.exceptions.AccessDeniedException, control.create_code_interpreter,
                          name="mine", networkConfiguration={"networkMode": "PUBLIC"})

    def test_the_browser(self):
        browser = {"browserIdentifier": "aws.browser.v1"}
        browser["sessionId"] = self.client.start_browser_session(**browser)["sessionId"]
        result = self.client.invoke_browser(**browser, action={"screenshot": {"format": "PNG"}})["result"]
        self.assertEqual(result["screenshot"].get("data", b"")[:4], b"\x89PNG", result)
        self.client.stop_browser_session(**browser)

    def test_the_adapter_for_frameworks(self):
        package = SimpleNamespace(BrowserClient=BrowserClient)
        self.enterContext(mock.patch.dict(sys.modules, {"bedrock_agentcore.tools.browser_client": package}))
        self.enterContext(mock.patch.dict(
            os.environ, AWS_ACCESS_KEY_ID="agent", AWS_SECRET_ACCESS_KEY=os.environ["COUNTERSIGN_TOKEN"]))
        runpy.run_path("../../docs/examples/agentcore_browser.py")
        address, headers = BrowserClient(self.client).generate_ws_headers()
        page = os.environ["SITE"] + "/shop/index.html"
        title = subprocess.check_output(["node", "-e", PRINT_TITLE, address, json.dumps(headers), page], timeout=60)
        self.assertEqual(title, b"Shop\n")


if __name__ == "__main__":
    unittest.main()

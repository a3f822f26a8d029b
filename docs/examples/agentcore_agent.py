"""An agent written for AgentCore's Code Interpreter. Only its environment points it at Countersign."""
from pathlib import Path

import boto3  # type: ignore[import]

INTERPRETER = "aws.codeinterpreter.v1"
client = boto3.client("bedrock-agentcore")
session = client.start_code_interpreter_session(codeInterpreterIdentifier=INTERPRETER)["sessionId"]


def call(name: str, **arguments: object) -> None:
    response = client.invoke_code_interpreter(
        codeInterpreterIdentifier=INTERPRETER, sessionId=session, name=name, arguments=arguments)
    for event in response["stream"]:
        result = event["result"]
        print(f"{name}{' failed' * result['isError']}:", result["content"][0]["text"])


call("writeFiles", content=[{"path": "orders.csv", "text": Path("orders.csv").read_text()}])
call("executeCode", language="python",
     code="import pandas as pd; orders = pd.read_csv('orders.csv'); orders.describe()")
call("executeCode", language="python",
     code="import urllib.request; urllib.request.urlopen('https://rates.example/today')")
call("executeCode", language="python", code="""orders['value'] = orders.quantity * orders.price
orders.groupby('region').value.sum().round(2).to_csv('outputs/summary.csv')""")

# What is in outputs/ now goes to review.
client.stop_code_interpreter_session(codeInterpreterIdentifier=INTERPRETER, sessionId=session)

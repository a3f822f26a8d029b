"""Import this once, and the browser tools of Strands and LangChain connect to the address that the server gives."""
import boto3  # type: ignore[import]
from bedrock_agentcore.tools.browser_client import BrowserClient  # type: ignore[import]
from botocore.auth import SigV4Auth  # type: ignore[import]
from botocore.awsrequest import AWSRequest  # type: ignore[import]


def stream_and_headers(browser: BrowserClient) -> tuple[str, dict[str, str]]:
    if not browser.session_id:
        browser.start()
    address = browser.get_session()["streams"]["automationStream"]["streamEndpoint"]
    request = AWSRequest("GET", address.replace("ws", "http", 1))
    SigV4Auth(boto3.Session().get_credentials(), "bedrock-agentcore", browser.region).add_auth(request)
    return address, dict(request.headers)


BrowserClient.generate_ws_headers = stream_and_headers

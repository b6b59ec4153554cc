package doc

import (
	"bytes"

	"github.com/cardwalk/cardwalk/model/jsondoc"
)

// KindEndpoint is no document, but the answer of a running MCP server.
const KindEndpoint Kind = "mcp-endpoint"

func endpointKind() descriptor {
	return descriptor{
		kind: KindEndpoint, tag: "endpoint", phrase: "a live MCP endpoint", item: "tool",
		is: isRPCAnswer, read: readRPCAnswer,
	}
}

func isRPCAnswer(v jsondoc.Value) bool { return v.Has("jsonrpc") && v.Has("error", "result") }

func readRPCAnswer(v jsondoc.Value) *Content {
	return &Content{Kind: KindEndpoint, Summary: Summary{Description: v.Get("error").Get("message").Text()}}
}

// RefusesAsEndpoint reports whether the body of an error is what the MCP SDKs answer to a plain GET.
func RefusesAsEndpoint(body []byte) bool {
	return len(body) < sniffBytes && (bytes.Contains(body, []byte("text/event-stream")) ||
		bytes.Contains(body, []byte("Mcp-Session-Id")) || bytes.Contains(body, []byte("requires an active session")))
}

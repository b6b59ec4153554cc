package mcp

import (
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/net/http/httpguts"

	"github.com/cardwalk/cardwalk/fetch/web"
	"github.com/cardwalk/cardwalk/model/call"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
)

type implementation struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

func client() implementation { return implementation{"cardwalk", web.Version()} }

type capabilities struct {
	Elicitation *elicitation `json:"elicitation,omitzero"`
}

type elicitation struct {
	Form struct{} `json:"form"`
}

// meta has, beside the token, what every request carries where there is no handshake.
type meta struct {
	ProgressToken   string          `json:"progressToken,omitzero"`
	ProtocolVersion string          `json:"io.modelcontextprotocol/protocolVersion,omitzero"`
	Capabilities    *capabilities   `json:"io.modelcontextprotocol/clientCapabilities,omitzero"`
	Client          *implementation `json:"io.modelcontextprotocol/clientInfo,omitzero"`
	LogLevel        string          `json:"io.modelcontextprotocol/logLevel,omitzero"`
}

type params struct {
	ProtocolVersion string          `json:"protocolVersion,omitzero"`
	Capabilities    *capabilities   `json:"capabilities,omitzero"`
	Client          *implementation `json:"clientInfo,omitzero"`
	Cursor          *string         `json:"cursor,omitzero"`
	Level           string          `json:"level,omitzero"`

	Name           string                 `json:"name,omitzero"`
	URI            string                 `json:"uri,omitzero"`
	Arguments      jsontext.Value         `json:"arguments,omitzero"`
	InputResponses map[string]call.Answer `json:"inputResponses,omitzero"`
	RequestState   string                 `json:"requestState,omitzero"`
	Task           *struct{}              `json:"task,omitzero"`
	TaskID         string                 `json:"taskId,omitzero"`
	RequestID      int                    `json:"requestId,omitzero"`

	Meta meta `json:"_meta,omitzero"`

	header http.Header // that repeats some of these for proxies
}

type message struct {
	JSONRPC string `json:"jsonrpc"`
	ID      int    `json:"id,omitzero"`
	Method  string `json:"method"`
	Params  params `json:"params"`
}

// response answers a request of the server's.
type response struct {
	JSONRPC string         `json:"jsonrpc"`
	ID      jsontext.Value `json:"id"`
	Result  jsontext.Value `json:"result,omitzero"`
	Error   *refusal       `json:"error,omitzero"`
}

type refusal struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// encode cannot fail, since whatever is raw JSON in these has been parsed.
func encode[T message | response | call.Answer](v T) []byte {
	body, _ := json.Marshal(v, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true),
		jsontext.PreserveRawStrings(true))
	return body
}

// mirrorHeaders returns the headers in which a call repeats its name, and the arguments that its schema marks.
func mirrorHeaders(name string, schema, arguments []byte) http.Header {
	header := http.Header{"Mcp-Name": {headerValue(name)}}
	var visit func(schema, value jsondoc.Value)
	visit = func(schema, value jsondoc.Value) {
		for member := range value.Members() {
			property := schema.Get("properties").Get(member.Name())
			field := "Mcp-Param-" + property.Get("x-mcp-header").Text()
			marked := property.Has("x-mcp-header") && httpguts.ValidHeaderFieldName(field)
			if member.Is(jsondoc.Object) {
				visit(property, member)
			} else if marked && member.Exists() && !member.Is(jsondoc.Array) {
				header.Set(field, headerValue(member.Scalar()))
			}
		}
	}
	visit(doc.ParseRaw(schema), doc.ParseRaw(arguments))
	return header
}

func headerValue(s string) string {
	const open, end = "=?base64?", "?="
	plain := strings.TrimSpace(s) == s && !strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' })
	if plain && (!strings.HasPrefix(s, open) || !strings.HasSuffix(s, end)) {
		return s
	}
	return open + base64.StdEncoding.EncodeToString([]byte(s)) + end
}

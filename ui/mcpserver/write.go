package mcpserver

import (
	"bytes"
	"context"
	"errors"
	"strings"

	"github.com/cardwalk/cardwalk/fetch"
	"github.com/cardwalk/cardwalk/fetch/compose"
	"github.com/cardwalk/cardwalk/model/author"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/text"
)

type validateInput struct {
	JSON    string `json:"json,omitempty" jsonschema:"the document's text; give this or url"`
	URL     string `json:"url,omitempty" jsonschema:"where the document is published; give this or json"`
	Offline bool   `json:"offline,omitempty" jsonschema:"with json: do not fetch what the document links to"`
}

type validateOutput struct {
	Valid bool   `json:"valid" jsonschema:"it is the right kind of document, and has no errors; it may have warnings"`
	Kind  string `json:"kind" jsonschema:"what the document is"`
	siteOutput
}

func (t tools) validate(ctx context.Context, in validateInput, expect doc.Kind) (out validateOutput, err error) {
	target := fetch.TextTarget("json", strings.NewReader(in.JSON)).Expecting(expect)
	if (in.JSON == "") == (in.URL == "") {
		return out, errors.New("give either json or url")
	} else if in.URL != "" {
		target, err = parseSite(in.URL)
		if err != nil {
			return out, err
		}
	}
	t.options.Offline = t.options.Offline || in.Offline && in.URL == ""
	report := fetch.Check(ctx, target, t.options)
	out.siteOutput = bounded(report, report.Nodes, 0)
	if len(report.Roots) > 0 {
		kind := report.Roots[0].Kind
		out.Kind = string(kind)
		out.Valid = report.ExitStatus(false) == 0 && (kind == expect || kind.IsCard() && expect.IsCard())
	}
	return out, nil
}

func (t tools) validateCard(ctx context.Context, in validateInput) (validateOutput, error) {
	return t.validate(ctx, in, doc.KindServerCard)
}

func (t tools) validateCatalog(ctx context.Context, in validateInput) (validateOutput, error) {
	return t.validate(ctx, in, doc.KindCatalog)
}

type generateInput struct {
	author.Card
	Endpoint string `json:"endpoint,omitempty" jsonschema:"a running MCP server, whose name, version and tools fill in what is not given"`
}

type generateOutput struct {
	JSON    string   `json:"json" jsonschema:"the card's text, ready to publish"`
	Remarks []string `json:"remarks,omitempty"`
}

func (t tools) generateCard(ctx context.Context, in generateInput) (generateOutput, error) {
	written, err := compose.Card(ctx, in.Card, in.Endpoint, t.options)
	if err == nil && len(written.JSON) > maxBytes {
		return generateOutput{}, errors.New("the card is larger than the limit of " + text.Size(maxBytes) +
			" for a result; `cardwalk new card` writes it to a file")
	}
	return generateOutput{string(written.JSON), written.Remarks}, err
}

type schemaInput struct {
	Dialect string `json:"dialect,omitempty" jsonschema:"current (the MCP server card of SEP-2127) unless given"`
}

type schemaOutput struct {
	Dialect string `json:"dialect"`
	Schema  string `json:"schema" jsonschema:"the text of the JSON Schema"`
}

func (tools) schema(_ context.Context, in schemaInput) (schemaOutput, error) {
	if in.Dialect == "" {
		in.Dialect = author.Current
	}
	schema, err := author.Schema(in.Dialect)
	return schemaOutput{in.Dialect, string(bytes.TrimSpace(schema))}, err
}

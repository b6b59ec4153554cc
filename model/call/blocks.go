package call

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cardwalk/cardwalk/model/form"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/text"
)

// Form is the sort of a block.
type Form uint8

// The forms.
const (
	Words Form = iota
	Data       // JSON, also for content of an unknown type
	Link
	File
)

// Block is one piece of an answer.
type Block struct {
	Form
	Title     string // who says it, or what it is called
	Text      string // the words or the JSON; a link's description; a file in base64
	URL, Type string
	Continues bool // the words before it
}

// Size returns how many bytes a file has.
func (b Block) Size() int64 { return int64(len(strings.TrimRight(b.Text, "="))) * 3 / 4 }

// Label says in a line what a link or a file is.
func (b Block) Label() string {
	if b.Form == File {
		return strings.TrimPrefix(b.Title+", "+cmp.Or(b.Type, "a file")+", "+text.Size(b.Size()), ", ")
	}
	parts := slices.DeleteFunc([]string{b.URL, b.Title, b.Type, b.Text}, func(part string) bool { return part == "" })
	return strings.Join(parts, "  ")
}

// Bytes decodes a file, in either alphabet.
func (b Block) Bytes() ([]byte, error) {
	return base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(b.Text))
}

func asData(title string, v jsondoc.Value) Block {
	return Block{Form: Data, Title: title, Text: string(v.Raw())}
}

// ReadResult takes in the result of a call to an MCP server.
func (o *Outcome) ReadResult(offer Offer, result jsondoc.Value) {
	o.Ending, o.Results = Succeeded, [][]byte{result.Raw()}
	if result.Get("isError").True() {
		o.Ending = Failed
	}
	for content := range result.Get("content").Elements() {
		o.Blocks = append(o.Blocks, readContent(content))
	}
	for message := range result.Get("messages").Elements() {
		block := readContent(message.Get("content"))
		block.Title = strings.TrimSpace(message.Get("role").Text() + " " + block.Title)
		o.Blocks = append(o.Blocks, block)
	}
	for resource := range result.Get("contents").Elements() {
		block := readResource(resource)
		if result.Get("contents").Len() == 1 {
			block.Title = ""
		}
		o.Blocks = append(o.Blocks, block)
	}
	structured := result.Get("structuredContent")
	if structured.Raw() != nil {
		// Servers repeat it as text for older clients.
		o.Blocks = slices.DeleteFunc(o.Blocks, func(b Block) bool {
			return b.Form == Words && sameJSON(b.Text, structured)
		})
		o.Blocks = append(o.Blocks, asData("", structured))
	}
	isList := func(name string) bool { return result.Get(name).Is(jsondoc.Array) }
	if o.Blocks == nil && !isList("content") && !isList("messages") && !isList("contents") {
		o.Blocks = []Block{asData("a result of an unknown form", result)}
	}
	switch {
	case offer.Output == nil || o.Ending == Failed:
	case structured.Raw() == nil:
		o.Fit = &form.Verdict{Checked: true, Misfit: "there is no structuredContent"}
	default:
		o.Fit = new(form.NewChecker(offer.Output).Check(structured.Raw()))
	}
}

func sameJSON(written string, v jsondoc.Value) bool {
	a, b := jsontext.Value(written), jsontext.Value(v.Raw()).Clone()
	return a.Canonicalize() == nil && b.Canonicalize() == nil && bytes.Equal(a, b)
}

func readContent(v jsondoc.Value) Block {
	switch kind := v.Get("type").Text(); {
	case kind == "text" && v.Get("text").Is(jsondoc.String):
		return Block{Text: v.Get("text").Text()}
	case (kind == "image" || kind == "audio") && v.Get("data").Is(jsondoc.String):
		return Block{Form: File, Text: v.Get("data").Text(), Type: cmp.Or(v.Get("mimeType").Text(), kind)}
	case kind == "resource_link" && v.Has("uri"):
		about := strings.Trim(v.First("title", "name").Text()+": "+v.Get("description").Text(), ": ")
		return Block{Form: Link, Text: about, URL: v.Get("uri").Text(), Type: v.Get("mimeType").Text()}
	case kind == "resource" && v.Has("resource"):
		return readResource(v.Get("resource"))
	}
	return asData("", v)
}

func readResource(v jsondoc.Value) Block {
	b := Block{Title: v.Get("uri").Text(), Type: v.Get("mimeType").Text(), Text: v.First("text", "blob").Text()}
	switch {
	case v.Get("text").Is(jsondoc.String):
	case v.Get("blob").Is(jsondoc.String):
		b.Form = File
	default:
		return asData("", v)
	}
	return b
}

// readPart reads a part of an A2A message or artifact, in the spelling of any version and binding.
// 0.3 over HTTP+JSON has its data wrapped once more.
func readPart(v jsondoc.Value, wrapped bool) Block {
	file, data := cmp.Or(v.Get("file"), v), v.Get("data")
	b := Block{Title: file.First("filename", "name").Text(), Type: file.First("mediaType", "mimeType").Text()}
	switch link, content := file.First("url", "uri", "fileWithUri"), file.First("raw", "bytes", "fileWithBytes"); {
	case v.Get("text").Is(jsondoc.String):
		b.Text = v.Get("text").Text()
	case link.Is(jsondoc.String):
		b.Form, b.URL = Link, link.Text()
	case content.Is(jsondoc.String):
		b.Form, b.Text = File, content.Text()
	case wrapped && data.Has("data"):
		return asData(b.Title, data.Get("data"))
	default:
		return asData(b.Title, cmp.Or(data, v))
	}
	return b
}

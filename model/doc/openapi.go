package doc

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// KindOpenAPI is an OpenAPI or Swagger description, in JSON or YAML.
const KindOpenAPI Kind = "openapi"

func openAPIKind() descriptor {
	return descriptor{
		kind: KindOpenAPI, tag: "OpenAPI", phrase: "an OpenAPI description", item: "operation", role: "api",
		types: []string{
			"application/vnd.oai.openapi+json", "application/vnd.oai.openapi", "application/vnd.oai.openapi+yaml",
			"application/openapi+json", "application/openapi+yaml",
		},
		guesses: []string{"openapi"},
		limit:   limits.DocumentBytes,
		is:      isOpenAPI, read: readOpenAPI[jsondoc.Value], readText: readOpenAPIText,
	}
}

var httpMethods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}

// treeNode is what an OpenAPI description needs of a value, in JSON or in YAML.
type treeNode[T any] interface {
	Get(name string) T
	Name() string
	Scalar() string
	Members() iter.Seq[T]
	Elements() iter.Seq[T]
}

func isOpenAPI(v jsondoc.Value) bool { return openAPIVersion(v) != "" }

// A card may have an "openapi" member too, but there it is a URL.
func openAPIVersion[T treeNode[T]](v T) string {
	version := cmp.Or(v.Get("openapi").Scalar(), v.Get("swagger").Scalar())
	if version == "" || version[0] < '2' || version[0] > '9' {
		return ""
	}
	return version
}

func readOpenAPI[T treeNode[T]](v T) *Content {
	info := v.Get("info")
	c := &Content{Kind: KindOpenAPI, Summary: Summary{
		Name: info.Get("title").Scalar(), Description: info.Get("description").Scalar(), Version: info.Get("version").Scalar(),
		Dialect: "OpenAPI " + openAPIVersion(v),
	}}
	for server := range v.Get("servers").Elements() {
		c.note("server", server.Get("url").Scalar())
	}
	c.note("server", v.Get("host").Scalar())
	for path := range v.Get("paths").Members() {
		for operation := range path.Members() {
			if slices.Contains(httpMethods, operation.Name()) {
				about := cmp.Or(operation.Get("summary").Scalar(), operation.Get("description").Scalar())
				c.Items = append(c.Items, Item{Name: strings.ToUpper(operation.Name()) + " " + path.Name(), Description: about})
			}
		}
	}
	return c
}

func readOpenAPIText(text []byte) *Content {
	var document yaml.Node
	if !openAPIStart.Match(text[:min(len(text), limits.PreviewBytes)]) {
		return nil
	}
	if yaml.Unmarshal(text, &document) != nil || len(document.Content) == 0 {
		return nil
	}
	root := yamlValue{node: *document.Content[0]}
	if openAPIVersion(root) == "" {
		return nil
	}
	c := readOpenAPI(root)
	c.Format, c.Type = YAML, "application/vnd.oai.openapi"
	return c
}

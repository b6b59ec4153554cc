package doc

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/rules"
	"github.com/cardwalk/cardwalk/model/text"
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
		is:      isOpenAPI, read: readOpenAPIJSON, readText: readOpenAPIText, assumeText: readBrokenOpenAPI,
	}
}

var httpMethods = []string{"get", "put", "post", "delete", "options", "head", "patch", "trace"}

// IsHTTPMethod reports whether a member of a path is an operation.
func IsHTTPMethod(name string) bool { return slices.Contains(httpMethods, name) }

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

func readOpenAPIJSON(v jsondoc.Value) *Content {
	c := readOpenAPI(v)
	c.Raw = v.Raw()
	return c
}

func readOpenAPI[T treeNode[T]](v T) *Content {
	info := v.Get("info")
	c := &Content{Kind: KindOpenAPI, Summary: Summary{
		Name: info.Get("title").Scalar(), Description: info.Get("description").Scalar(),
		Version: info.Get("version").Scalar(), Dialect: "OpenAPI " + openAPIVersion(v),
	}}
	for server := range v.Get("servers").Elements() {
		c.note("server", server.Get("url").Scalar())
	}
	c.note("server", v.Get("host").Scalar())
	c.SignIn = SignInOf(v, v)
	for path := range v.Get("paths").Members() {
		route := text.Clip(path.Name(), limits.NameBytes)
		for operation := range path.Members() {
			if !IsHTTPMethod(operation.Name()) {
				continue
			}
			item := Item{
				Name: strings.ToUpper(operation.Name()) + " " + route, ID: operation.Get("operationId").Scalar(),
				Description: cmp.Or(operation.Get("summary").Scalar(), operation.Get("description").Scalar()),
			}
			if !c.addItem(item) {
				return c
			}
		}
	}
	return c
}

// SignInOf says which credentials the "security" of an API, or of one of its operations, asks for.
func SignInOf[T treeNode[T]](api, holder T) string {
	const most = 10
	var ways []string
	for requirement := range holder.Get("security").Elements() {
		var parts []string
		for needed := range requirement.Members() {
			defined := []T{
				api.Get("components").Get("securitySchemes").Get(needed.Name()),
				api.Get("securityDefinitions").Get(needed.Name()),
			}
			way := needed.Name()
			for _, scheme := range defined {
				words := strings.Fields(scheme.Get("type").Scalar() + " " + scheme.Get("scheme").Scalar() + " " +
					scheme.Get("in").Scalar() + " " + scheme.Get("name").Scalar())
				if len(words) > 0 {
					way = strings.Join(words, " ")
				}
			}
			parts = append(parts, text.Clip(way, 100))
			if len(parts) == most {
				break
			}
		}
		ways = append(ways, cmp.Or(strings.Join(parts, " and "), "none"))
		if len(ways) == most {
			break
		}
	}
	return strings.Join(ways, ", or ")
}

const typeOpenAPIYAML = "application/vnd.oai.openapi"

var topLevelOpenAPI = regexp.MustCompile(`(?m)^["']?(?:openapi|swagger)["']?[ \t]*:[ \t]*["']?[2-9]`)

func opensAsOpenAPI(written []byte) bool {
	return topLevelOpenAPI.Match(written[:min(len(written), limits.PreviewBytes)])
}

func readOpenAPIText(written []byte) *Content {
	if !opensAsOpenAPI(written) {
		return nil
	}
	c := &Content{Kind: KindOpenAPI, Summary: Summary{Dialect: "OpenAPI, too large to summarise"}}
	if yamlValues(written) <= limits.YAMLValues {
		root, err := parseYAML(written)
		if err != nil || openAPIVersion(root) == "" {
			return nil
		}
		c = readOpenAPI(root)
		c.Raw = written
	}
	c.Format, c.extras.Edit().mediaType = YAML, typeOpenAPIYAML
	return c
}

// readBrokenOpenAPI says what is wrong with YAML that was meant to be a description.
func readBrokenOpenAPI(written []byte) *Content {
	if !opensAsOpenAPI(written) {
		return nil
	}
	c := &Content{Kind: KindOpenAPI, Format: YAML}
	c.extras.Edit().mediaType = typeOpenAPIYAML
	if _, err := parseYAML(written); err != nil {
		at, cause := yamlError(written, err)
		c.add(rules.WrongValue.At(at, "invalid YAML").Of("yaml").
			Sayf("The description is not valid YAML: %s.", cause).Fixf(mendYAML))
	}
	return c
}

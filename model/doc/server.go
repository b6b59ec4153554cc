package doc

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// Server is what a running MCP server says of itself.
// Its Name is its title, its Items are its tools, and its Faults are theirs.
type Server struct {
	Content
	ID           string // its name for programs
	Protocol     string // the revision that was agreed
	Instructions string
	Capabilities []string
	Lacks        []string // what its answer to the handshake must have, and has not

	Prompts, Resources, Templates []Item

	tools toolChecker
}

// Revisions are those of MCP that have a handshake, newest first.
var Revisions = []string{"2025-11-25", RevisionWithOutputs, "2025-03-26", "2024-11-05"}

// ReadServer reads the result of initialize, or of server/discover.
func ReadServer(result jsondoc.Value, revision string) *Server {
	info := cmp.Or(result.Get("serverInfo"), result.Get("_meta").Get("io.modelcontextprotocol/serverInfo"))
	s := &Server{
		ID: text.Clip(info.Get("name").Text(), limits.NameBytes), Protocol: text.Clip(revision, 40),
		Instructions: result.Get("instructions").Text(),
	}
	s.Kind = KindEndpoint
	s.Name = info.Get("title").Text()
	s.Version = info.Get("version").Scalar()
	s.Description = info.Get("description").Text()
	s.bounded()
	s.tools = toolChecker{revision: revision, names: map[string]bool{}}
	for capability := range result.Get("capabilities").Members() {
		if capability.Exists() && string(capability.Raw()) != "false" && len(s.Capabilities) < maxFacts {
			s.Capabilities = append(s.Capabilities, text.Clip(capability.Name(), 100))
		}
	}
	for _, name := range []string{"capabilities", "serverInfo"} {
		if !result.Get(name).Is(anObject) && revision < RevisionStateless {
			s.Lacks = append(s.Lacks, name)
		}
	}
	if info.Is(anObject) && revision < RevisionStateless {
		for _, name := range []string{"name", "version"} {
			if !info.Get(name).Is(aString) {
				s.Lacks = append(s.Lacks, "serverInfo."+name)
			}
		}
	}
	return s
}

// Offers reports whether the server has declared a capability.
func (s *Server) Offers(capability string) bool { return slices.Contains(s.Capabilities, capability) }

// AddTools adds a page of tools, as they were sent, and reports whether there is room for more.
func (s *Server) AddTools(page jsondoc.Value) bool {
	for tool := range page.Elements() {
		if len(s.Items) == limits.Items {
			return false
		}
		if len(s.Faults) < maxValueFaults {
			s.Faults = append(s.Faults, s.tools.faults(tool)...)
		}
		s.addItem(ReadTool(tool))
	}
	return true
}

// AddOffers adds a page of prompts, resources or resource templates, and reports whether there is room for more.
func (s *Server) AddOffers(sort Sort, page jsondoc.Value) bool {
	list := map[Sort]*[]Item{Prompt: &s.Prompts, Resource: &s.Resources, Template: &s.Templates}[sort]
	for v := range page.Elements() {
		if len(*list) == limits.Items {
			return false
		}
		name := text.Clip(v.First("name", "title", "uri").Text(), limits.NameBytes)
		*list = append(*list, Item{Name: name, Description: v.Get("description").Text(), Raw: v.Raw(), Sort: sort})
	}
	return true
}

// Others returns what the server offers beside its tools.
func (s *Server) Others() []Item { return slices.Concat(s.Prompts, s.Resources, s.Templates) }

// Quirk returns what a successful reply has that clients which validate refuse, and what belongs there; or "".
func Quirk(reply jsondoc.Value) string {
	result := reply.Get("result")
	for _, name := range []string{"tools", "prompts", "resources", "logging", "completions", "experimental"} {
		if v := result.Get("capabilities").Get(name); v.Raw() != nil && !v.Is(anObject) {
			return fmt.Sprintf("%s as the capability %q, where an object such as {} belongs", v.Kind(), name)
		}
	}
	switch cursor := result.Get("nextCursor"); {
	case reply.Get("id").Is(aString):
		return `its "id" as a string, where the number that was sent belongs`
	case reply.Get("error").Raw() != nil:
		return `"error": null beside its result, where that member is to be left out`
	case cursor.Raw() != nil && !cursor.Is(aString):
		return fmt.Sprintf(`%s as its "nextCursor", which the last page is to leave out`, cursor.Kind())
	}
	return ""
}

package mcp

import (
	"context"
	"slices"

	"github.com/cardwalk/cardwalk/fetch/wire"
	"github.com/cardwalk/cardwalk/model"
	"github.com/cardwalk/cardwalk/model/doc"
	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
)

// Lists returns a part of a conversation for each list that the server offers, or for those of some sorts.
// Each fills its list of the Server.
func (s *Session) Lists(ctx context.Context, sorts ...doc.Sort) (parts []func(*wire.Line)) {
	server := s.Server
	wanted := func(sort doc.Sort, capability string) bool {
		return server.Offers(capability) && (sorts == nil || slices.Contains(sorts, sort))
	}
	server.ListsItems = !server.Offers("tools")
	if wanted(doc.Tool, "tools") {
		parts = append(parts, func(l *wire.Line) {
			server.ListsItems = s.list(ctx, l, "tools/list", "tools", server.AddTools)
		})
	}
	other := func(sort doc.Sort, capability, call, member string) {
		add := func(page jsondoc.Value) bool { return server.AddOffers(sort, page) }
		if wanted(sort, capability) {
			parts = append(parts, func(l *wire.Line) { s.list(ctx, l, call, member, add) })
		}
	}
	other(doc.Prompt, "prompts", "prompts/list", "prompts")
	other(doc.Resource, "resources", "resources/list", "resources")
	other(doc.Template, "resources", "resources/templates/list", "resourceTemplates")
	return parts
}

// list asks for page after page, and reports whether it came to their end.
func (s *Session) list(
	ctx context.Context, l *wire.Line, call, member string, add func(jsondoc.Value) bool,
) (whole bool) {
	var cursors []string
	var size int64
	for next := (params{}); ; {
		step := &model.Step{Stage: model.List, Call: call}
		result := s.call(ctx, l, step, next)
		if !result.Exists() {
			return false
		}
		if !result.Get(member).Is(jsondoc.Array) {
			step.Reply = model.Reply{Form: model.Misshapen, Said: member}
			return false
		}
		room, cursor := add(result.Get(member)), result.Get("nextCursor").Served()
		if room && cursor == "" {
			return true
		}
		size += step.Size
		overLimit := len(cursors)+1 == limits.ToolPages || size > limits.DocumentBytes
		if !room || overLimit || slices.Contains(cursors, cursor) {
			step.Reply.Form = model.Unending
			return false
		}
		cursors, next.Cursor = append(cursors, cursor), &cursor
	}
}

package trust

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/cardwalk/cardwalk/model/jsondoc"
	"github.com/cardwalk/cardwalk/model/limits"
	"github.com/cardwalk/cardwalk/model/text"
)

// OfAgentCard reads an A2A card's signatures. Signers disagree on the payload, so each form is kept.
func OfAgentCard(card jsondoc.Value) (all []*Signature) {
	list := card.Get("signatures")
	if list.Empty() {
		return nil
	}
	forms := agentPayloads(card)
	for item := range list.Elements() {
		s := &Signature{At: item.Place(), payloads: forms.payloads, settled: forms.settled}
		s.readJWS(item.Get("protected").Text() + ".." + item.Get("signature").Text())
		s.locateKey(s.header.Get("jku").Text())
		all = append(all, s)
		if len(all) == limits.Signatures {
			break
		}
	}
	return all
}

func agentPayloads(card jsondoc.Value) *Signature {
	s := &Signature{}
	signatures := card.Get("signatures")
	add := func(form string, drop func(jsondoc.Value) bool) {
		var left, members, defaults []string
		dropped := func(v jsondoc.Value) bool {
			if v == signatures {
				return true
			}
			if !drop(v) {
				return false
			}
			pointer := strings.TrimPrefix(v.Pointer(), card.Pointer())
			if v.Empty() || string(v.Raw()) == "false" {
				defaults = append(defaults, pointer)
			} else {
				left, members = append(left, v.Pointer()), append(members, pointer)
			}
			return true
		}
		s.addPayload(card, dropped, form, "")
		if s.settled == nil {
			last := &s.payloads[len(s.payloads)-1]
			last.uncovered, last.left = text.List(append(members, defaults...)), left
		}
	}
	agent := agentFields{card}
	add("the card as served (Go SDK)", func(jsondoc.Value) bool { return false })
	add("the card without default values (A2A 1.0)", agent.isDefault)
	add("the card pruned to A2A 1.0 (Python and JS SDKs)", agent.isPruned)
	if s.settled == nil {
		pruned := s.payloads[len(s.payloads)-1]
		s.payloads = append(s.payloads, payload{
			escapeNonASCII(pruned.bytes), "the pruned card in ASCII (older Python SDK)", pruned.uncovered, pruned.left,
		})
	}
	return s
}

// The members of A2A 1.0's messages, by the name of what holds them.
// A leading "!" marks one that is signed even when it has its default value.
var agentMembers = map[string][]string{
	"": {
		"!name", "!description", "!version", "!supportedInterfaces", "!capabilities", "!defaultInputModes",
		"!defaultOutputModes", "!skills", "provider", "!documentationUrl", "!iconUrl", "securitySchemes",
		"securityRequirements",
	},
	"supportedInterfaces": {"!url", "!protocolBinding", "!protocolVersion", "tenant"},
	"capabilities":        {"!streaming", "!pushNotifications", "!extendedAgentCard", "extensions"},
	"extensions":          {"uri", "description", "required", "!params"},
	"provider":            {"!organization", "!url"},
	"skills": {
		"!id", "!name", "!description", "!tags", "examples", "inputModes", "outputModes", "securityRequirements",
	},
	"securityRequirements": {"schemes"},
	"schemes/*":            {"list"},
	"securitySchemes/*": {
		"!apiKeySecurityScheme", "!httpAuthSecurityScheme", "!oauth2SecurityScheme", "!openIdConnectSecurityScheme",
		"!mtlsSecurityScheme",
	},
	"apiKeySecurityScheme":        {"description", "!location", "!name"},
	"httpAuthSecurityScheme":      {"description", "!scheme", "bearerFormat"},
	"oauth2SecurityScheme":        {"description", "!flows", "oauth2MetadataUrl"},
	"openIdConnectSecurityScheme": {"description", "!openIdConnectUrl"},
	"mtlsSecurityScheme":          {"description"},
	"flows": {
		"!authorizationCode", "!clientCredentials", "!deviceCode", "!implicit", "!password",
	},
	"authorizationCode": {"!authorizationUrl", "!tokenUrl", "refreshUrl", "!scopes", "pkceRequired"},
	"clientCredentials": {"!tokenUrl", "refreshUrl", "!scopes"},
	"deviceCode":        {"!deviceAuthorizationUrl", "!tokenUrl", "refreshUrl", "!scopes"},
	"implicit":          {"authorizationUrl", "refreshUrl", "scopes"},
	"password":          {"tokenUrl", "refreshUrl", "scopes"},
}

type agentFields struct{ card jsondoc.Value }

// members returns what A2A 1.0 defines for an object, and nil for a map or free-form JSON.
func (a agentFields) members(object jsondoc.Value) []string {
	if !object.Is(jsondoc.Object) {
		return nil
	}
	if object == a.card {
		return agentMembers[""]
	}
	holder := object
	if object.Parent().Is(jsondoc.Array) {
		holder = object.Parent()
	}
	name, message := holder.Name(), holder.Parent()
	if ofMap := message.Name() + "/*"; message != a.card && agentMembers[ofMap] != nil {
		name, message = ofMap, message.Parent()
	}
	if name == "" || agentMembers[name] == nil || a.members(message) == nil {
		return nil
	}
	return agentMembers[name]
}

func (a agentFields) isDefault(v jsondoc.Value) bool {
	if !v.Empty() && string(v.Raw()) != "false" {
		return false
	}
	members := a.members(v.Parent())
	return members != nil && !slices.Contains(members, "!"+v.Name())
}

func (a agentFields) isPruned(v jsondoc.Value) bool {
	members := a.members(v.Parent())
	if members != nil && !slices.Contains(members, v.Name()) && !slices.Contains(members, "!"+v.Name()) ||
		a.isDefault(v) {
		return true
	}
	children := v.Members()
	if v.Is(jsondoc.Array) {
		children = v.Elements()
	} else if !v.Is(jsondoc.Object) {
		return v.Empty()
	}
	for child := range children {
		if !a.isPruned(child) {
			return false
		}
	}
	return true
}

func escapeNonASCII(canonical []byte) (escaped []byte) {
	for _, r := range string(canonical) {
		if r < 0x7f {
			escaped = append(escaped, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}

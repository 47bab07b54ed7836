package replay

import (
	"errors"
	"strings"

	"github.com/gradebox/gradebox/graders/builtin/jsontree"
)

// A reader fills a transcript from any of the layouts. What it does not
// recognise is an error: were it skipped, a gate could pass without seeing a call.
type reader struct {
	*jsontree.Parser
	*transcript
}

func (r reader) read(v *jsontree.Value) error {
	r.restart(nil, nil)
	switch {
	case v.Kind == jsontree.Array:
		return r.each(v, reader.readItem)
	case v.Get("golden") != nil:
		return r.readGolden(v)
	case v.Get("toolCalls").Is(jsontree.Array) && v.Get("role") == nil:
		r.restart(v.Get("answer"), v.Get("status"))
		return r.each(v.Get("toolCalls"), reader.readCall)
	case v.Get("messages").Is(jsontree.Array):
		return r.each(v.Get("messages"), reader.readItem)
	case v.Get("choices").Is(jsontree.Array) && v.Get("choices").First.Get("message") != nil:
		return r.readItem(v.Get("choices").First.Get("message"))
	case v.Get("output").Is(jsontree.Array) && v.Get("name") == nil:
		return r.each(v.Get("output"), reader.readItem)
	case v.Kind == jsontree.Object:
		return r.readItem(v)
	}
	return unknown("a list of messages or calls", v)
}

func (r reader) each(list *jsontree.Value, read func(reader, *jsontree.Value) error) error {
	if list == nil || list.Kind == jsontree.Null {
		return nil
	}
	if list.Kind != jsontree.Array {
		return unknown("a list", list)
	}
	for item := list.First; item != nil; item = item.Next {
		if err := read(r, item); err != nil {
			return err
		}
	}
	return nil
}

func unknown(wanted string, v *jsontree.Value) error {
	return errors.New(string(v.AppendBrief(nil)) + " is not " + wanted)
}

// readItem reads a message, a call, or an item of OpenAI's Responses.
func (r reader) readItem(item *jsontree.Value) error {
	role := item.TextAt("role")
	if jsontree.Equal(role, "assistant") {
		return r.readAssistant(item)
	}
	switch role {
	case "system", "developer", "user", "tool", "function":
		return nil
	case "":
		if item.Kind == jsontree.Object {
			r.said = append(r.said, item)
		}
		return r.readBlock(item)
	}
	return unknown("a message with a known role", item)
}

func (r reader) readAssistant(message *jsontree.Value) (err error) {
	var calls, legacyCall *jsontree.Value
	hasContent := false
	for member := message.First; member != nil && err == nil; member = member.Next {
		switch key := member.Key; {
		case jsontree.Equal(key, "content"), key == "refusal":
			if hasContent, r.said = true, append(r.said, member); member.Kind > jsontree.String {
				err = r.each(member, reader.readContent)
			}
		case jsontree.Equal(key, "tool_calls"), key == "toolCalls":
			calls = member
		case jsontree.Equal(key, "function_call"):
			legacyCall = member
		case key == "parts", key == "toolInvocations":
			err = unknown("a message in a known layout", message)
		}
	}
	if !hasContent && calls == nil && legacyCall == nil && err == nil {
		err = unknown("a message with content or calls", message)
	}
	if err == nil && legacyCall.Is(jsontree.Object) {
		err = r.readCall(legacyCall)
	}
	if err != nil || calls == nil {
		return err
	}
	return r.each(calls, reader.readCall)
}

func (r reader) readContent(block *jsontree.Value) error {
	if block.Kind == jsontree.String {
		return nil
	}
	return r.readBlock(block)
}

// readBlock reads a part of a message, or an item that is no message.
func (r reader) readBlock(block *jsontree.Value) error {
	switch kind := block.TextAt("type"); kind {
	case "thinking", "redacted_thinking", "reasoning", "compaction", "item_reference", "mcp_list_tools", "mcp_approval_response",
		"image", "audio", "video", "document", "data", "container_upload":
		return nil
	default:
		if isText(kind) || strings.HasSuffix(kind, "_output") || strings.HasSuffix(kind, "_result") {
			return nil
		}
		return r.readCall(block)
	}
}

// Where a call can have its arguments. The tools that OpenAI hosts have no name
// but their type, such as web_search_call.
var (
	argumentKeys = []string{"arguments", "input", "kwargs", "args", "parameters"}
	hostedKeys   = []string{"arguments", "action", "actions", "queries", "code", "operation", "revised_prompt"}
)

func (r reader) readCall(v *jsontree.Value) error {
	c := call{step: len(r.calls) + 1}
	if v.Kind == jsontree.String {
		c.name = v.Text()
		r.calls = append(r.calls, c)
		return nil
	}
	if inner := v.Get("function"); inner.Is(jsontree.Object) {
		v = inner
	} else if inner := v.Get("custom"); inner.Is(jsontree.Object) {
		v = inner
	}
	if c.name = v.TextAt("name"); c.name == "" {
		c.name = v.TextAt("function")
	}
	keys := argumentKeys
	if c.name == "" && strings.HasSuffix(v.TextAt("type"), "_call") {
		c.name, keys = v.TextAt("type"), hostedKeys
	}
	for i := 0; i < len(keys) && c.arguments == nil; i++ {
		c.arguments = v.Get(keys[i])
	}
	if c.name == "" || c.arguments == nil && !onlyNames(v) {
		return unknown("a message, or a call with a name and arguments, input or kwargs", v)
	}
	if c.arguments != nil {
		c.arguments = r.decode(c.arguments)
	}
	r.calls = append(r.calls, c)
	return nil
}

// onlyNames reports whether a call has no key that might hold arguments.
func onlyNames(call *jsontree.Value) bool {
	for member := call.First; member != nil; member = member.Next {
		switch member.Key {
		case "name", "function", "type", "id", "call_id", "status", "result":
		default:
			return false
		}
	}
	return true
}

// decode returns arguments that came as JSON in a string as that JSON. A string
// that holds none, such as a call that was cut off, stays a string.
func (r reader) decode(arguments *jsontree.Value) *jsontree.Value {
	if arguments.Kind == jsontree.String {
		if decoded, err := r.ParseString(arguments); err == nil && decoded.Kind == jsontree.Object {
			return decoded
		}
	}
	if arguments.Kind == jsontree.Null || arguments.Kind == jsontree.String && arguments.Text() == "" {
		arguments, _ = r.Parse("{}")
	}
	return arguments
}

package rewrite

import "github.com/gradebox/gradebox/wasm/internal/format"

// interceptReads calls Pause before every fd_read, and again for as long as it
// asks. That gives the host a point to which it can rewind a command's stack,
// and at which it regains control straight after rewinding.
func (r *rewriter) interceptReads() {
	for i, imported := range r.in.Imports {
		if imported.Name == "fd_read" {
			pause := new(format.Code).Open(format.Loop).
				Get(0).With(format.Call, r.hook(Pause)).With(format.BrIf, 0).
				Op(format.End)
			r.standIns[uint32(i)] = r.addForwarder(pause, uint32(i))
		}
	}
}

func (r *rewriter) addCommand(start uint32) {
	r.command = true
	body := new(format.Code).With(format.Call, r.hook(Resume)).With(format.Call, start)
	r.export(ExportCommand, format.KindFunc, r.addFunc(format.FuncType{}, body))
}

package rewrite

import "github.com/gradebox/gradebox/wasm/internal/format"

// The meter is one i64: stack<<32 + fuel, where both halves are signed and say
// what is left. One subtraction and one test thus cover fuel and call depth. A
// function keeps the meter in a local, and puts it in the exported global when
// control leaves. The host hands out fuel in slices, so that running out of one
// is also the moment to yield to Go and look at the clock.
const (
	// StackSlots is the stack that a call from the host starts with.
	StackSlots = 1 << 21
	// HostCallFuel is the cost of leaving compiled code.
	HostCallFuel = 100

	// A slot stands for 16 bytes of native stack, of which wazero allows half as much again.
	// Besides its variables, a frame holds spills, which grow with the function's blocks and length.
	frameSlots          = 4
	instructionsPerSlot = 128

	eitherNegative = -1<<63 | 1<<31

	// A deep recursion runs the rest of every frame as it unwinds, and meets no
	// entry or loop on the way. So functions this long are checked on exit too.
	// A full stack of shorter ones owes less than 1<<31, so the fuel cannot wrap.
	longFunction = 1024
)

func fuelOf(op format.Op) int64 {
	switch op {
	case format.Block: // Go opens one for every segment of a function, on every call
		return 0
	case format.TableGrow:
		return 1 + HostCallFuel
	}
	return 1
}

// addRefuel adds a function from a spent meter to a fresh one.
func (r *rewriter) addRefuel() uint32 {
	meter := []format.ValueType{format.I64}
	return r.addFunc(format.FuncType{Params: meter, Results: meter}, new(format.Code).
		Get(0).With(format.GlobalSet, r.meter).
		With(format.Call, r.hook(Refuel)).
		With(format.GlobalGet, r.meter))
}

// enter takes the function's frame from the stack and checks the meter.
func (f *function) enter() {
	f.fuel = f.temp(meterRole, format.I64)
	f.frame = int64(frameSlots+int(f.numLocals)+f.height+f.ends+len(f.steps)/instructionsPerSlot) << 32
	f.code.With(format.GlobalGet, f.meter).I64(f.frame).Op(format.I64Sub).Set(f.fuel)
	f.code.Open(format.Loop).Get(f.fuel).I64(eitherNegative).Op(format.I64And).I64(0).Op(format.I64Eq)
	f.refuelOrProceed(&f.code, f.fuel).Op(format.End)
}

// leave gives the frame back.
func (f *function) leave() {
	if len(f.steps) > longFunction {
		f.checkFuel()
	}
	f.owed -= f.frame
	f.publish()
}

// charge takes what is owed. It must precede every branch and every branch target.
func (f *function) charge() {
	if f.owed != 0 {
		f.pushMeter().Set(f.fuel)
	}
}

// publish stores the meter in its global. The local is stale afterwards.
func (f *function) publish() { f.pushMeter().With(format.GlobalSet, f.meter) }

func (f *function) pushMeter() *format.Code {
	f.code.Get(f.fuel)
	if f.owed != 0 {
		f.code.I64(f.owed).Op(format.I64Sub)
		f.owed = 0
	}
	return &f.code
}

func (f *function) call(in format.Instr) {
	f.publish()
	f.code.Add(in).With(format.GlobalGet, f.meter).Set(f.fuel)
}

// checkFuel refuels if the slice is spent.
func (f *function) checkFuel() { f.refuelIfSpent(&f.code, f.fuel) }

func (r *rewriter) refuelIfSpent(code *format.Code, meter uint32) {
	r.refuelOrProceed(pushHasFuel(code.Open(format.Loop), meter), meter).Op(format.End)
}

// openLoop emits a guest's loop, and the check that starts each turn.
func (f *function) openLoop(loop *step) {
	f.charge()
	f.code.Add(loop.Instr)
	if len(operandType(f.in, &loop.Instr).Params) == 0 {
		f.refuelOrProceed(pushHasFuel(&f.code, f.fuel), f.fuel)
	} else {
		f.checkFuel()
	}
	f.owed = loop.fuel
}

func pushHasFuel(code *format.Code, meter uint32) *format.Code {
	return code.Get(meter).Op(format.I32WrapI64).I32(0).Op(format.I32GeS)
}

// refuelOrProceed consumes a condition. If that is false, it refuels and repeats the innermost loop.
// Because the rare path does not rejoin the usual one, wazero moves it out of the way.
func (r *rewriter) refuelOrProceed(code *format.Code, meter uint32) *format.Code {
	return code.Open(format.If).Op(format.Else).
		Get(meter).With(format.Call, r.refuel).Set(meter).With(format.Br, 1).
		Op(format.End)
}

package wasm_test

import (
	"context"
	"fmt"
	"log"

	"github.com/gradebox/gradebox/wasm"
)

// counter exports "next", which adds one to a global and returns it.
const counter = "\x00asm\x01\x00\x00\x00\x01\x05\x01\x60\x00\x01\x7e\x03\x02\x01\x00\x06\x06\x01\x7e\x01\x42\x00\x0b" +
	"\x07\x08\x01\x04next\x00\x00\x0a\x0d\x01\x0b\x00\x23\x00\x42\x01\x7c\x24\x00\x23\x00\x0b"

func Example() {
	ctx := context.Background()
	module, err := wasm.Cache{}.Compile(ctx, []byte(counter))
	if err != nil {
		log.Fatal(err)
	}
	defer module.Close()
	instance, err := module.NewInstance(ctx, wasm.Config{Memory: 1 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer instance.Close()

	for _, fuel := range []uint64{100, 100, 5} {
		outcome, err := instance.Call(ctx, module.Func("next"), wasm.Budget{Fuel: fuel})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(outcome.Status, outcome.Results, outcome.Fuel)
		if err := instance.Reset(ctx); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// ok [1] 6
	// ok [1] 6
	// fuel [] 5
}

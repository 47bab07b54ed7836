package main

func init() {
	sections["bundle"] = func(b *bench) {
		cases := b.scaled(500_000)
		dir := b.workload(cases)
		run := b.ours("gradebox run", 2*cases, "run", dir)
		for _, form := range []string{".tar.zst", ".tgz"} {
			file := b.path("workload" + form)
			b.compare(run, b.ours("pack to "+form, 2*cases, "pack", dir, "-o", file),
				b.ours("inspect "+form, 2*cases, "inspect", file),
				b.ours("inspect --quick "+form, 2*cases, "inspect", "--quick", file))
		}
	}
}

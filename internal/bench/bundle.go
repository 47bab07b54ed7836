package main

func init() {
	sections["bundle"] = func(b *bench) {
		cases := b.scaled(500_000)
		dir := b.workload(cases)
		run := b.timeWarm("gradebox run", 2*cases, "run", dir)
		for _, form := range []string{".tar.zst", ".tgz"} {
			file := b.path("workload" + form)
			b.time("pack to "+form, 2*cases, b.gradebox, "pack", dir, "-o", file).against(run)
			b.time("inspect "+form, 2*cases, b.gradebox, "inspect", file).against(run)
			b.time("inspect --quick "+form, 2*cases, b.gradebox, "inspect", "--quick", file).against(run)
		}
	}
}

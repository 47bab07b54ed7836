#!/usr/bin/env bash
# build.sh [DIR] builds CPython and QuickJS for WebAssembly from Debian's source
# packages, and puts them in DIR or else where gradebox looks for them.
#
# It runs on Debian 12 or later. The compiler is the only thing that it installs:
# the sources, the C library and a native Python are unpacked into a cache folder.
set -euo pipefail
export LC_ALL=C TZ=UTC SOURCE_DATE_EPOCH=1735689600 # the same bytes from every build

here=$(cd "$(dirname "$0")" && pwd)
out=$(realpath -m "${1:-${GRADEBOX_RUNTIMES:-${XDG_DATA_HOME:-$HOME/.local/share}/gradebox/runtimes}}")
work=$(realpath -m "${XDG_CACHE_HOME:-$HOME/.cache}/gradebox-runtimes")
root=$work/root
cc=(clang-19 --target=wasm32-wasi --sysroot="$root/usr" "-ffile-prefix-map=$work=." -mbulk-memory -mnontrapping-fptoint)
reactor=(-mexec-model=reactor "-Wl,--stack-first,-z,stack-size=8388608,--strip-all")

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

install_compiler() {
	local packages=(clang-19 lld-19 libclang-rt-19-dev-wasm32 make patch xz-utils debian-archive-keyring)
	[[ $(dpkg-query -Wf '${db:Status-Status}\n' "${packages[@]}" 2>&1 | sort -u) == installed ]] && return
	as_root apt-get update
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
}

# mirror prints the Debian mirror that this machine uses, if apt has its lists.
mirror() {
	# shellcheck disable=SC2016 # apt fills in the variable
	apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

# trixie runs apt-get against Debian 13, with state of its own.
trixie() {
	apt-get -o Dir::Etc::SourceList="$work/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null \
		-o Dir::State::Lists="$work/apt/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$work/apt" \
		-o Acquire::Languages=none -o Acquire::Retries=3 "$@"
}

# unpack PACKAGE DIR SKIP applies Debian's patches, but for those that match SKIP.
unpack() {
	mkdir "$2"
	tar -xf apt/"$1"_*.orig.tar.?z -C "$2" --strip-components=1
	tar -xf apt/"$1"_*.debian.tar.xz -C "$2"
	sed -E "/^(#|$)/d; /$3/d" "$2/debian/patches/series" | while read -r name; do
		patch -d "$2" -p1 -i "debian/patches/$name"
	done
}

fetch_sources() {
	rm -rf apt root python quickjs zlib
	mkdir -p apt/lists/partial
	[[ $(mirror) ]] || as_root apt-get update
	local kind deb
	for kind in deb deb-src; do
		echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(mirror) trixie main"
	done >apt/sources.list
	trixie update --error-on=any
	(cd apt && trixie source --download-only python3.13 quickjs zlib &&
		trixie download wasi-libc python3.13-minimal libc6 libexpat1 zlib1g)
	for deb in apt/*.deb; do dpkg-deb -x "$deb" "$root"; done
	unpack python3.13 python '\.di?ff$|IDLE' # these fit Python to Debian's layout; the rest mend faults
	unpack quickjs quickjs _build            # these change a Makefile that is not used
	unpack zlib zlib '^$'
	rm -rf apt

	# Building CPython takes a native one of the same version, which needs Debian 13's C library.
	local libraries=("$root"/usr/lib/*-linux-gnu*)
	ln -s "$work/python/Lib" "$root/usr/lib/python3.13"
	cat >python3.13 <<-EOF
		#!/bin/sh
		export PYTHONHOME="$root/usr" PYTHONHASHSEED=0
		exec "${libraries[0]}"/ld-linux*.so.* --library-path "${libraries[0]}" "$root/usr/bin/python3.13" -S "\$@"
	EOF
	chmod +x python3.13
}

compile_python() {
	(cd zlib && "${cc[@]}" -O2 -w -c adler32.c compress.c crc32.c deflate.c inf*.c trees.c uncompr.c zutil.c && ar rcD libz.a ./*.o)
	cd python
	[[ ! -f Makefile ]] || make clean # what an earlier build left
	CONFIG_SITE=Tools/wasm/config.site-wasm32-wasi ./configure --host=wasm32-wasi --build="$(./config.guess)" \
		--prefix=/ --with-build-python="$work/python3.13" --with-pymalloc --without-mimalloc \
		--disable-test-modules --with-pkg-config=no \
		CC="${cc[*]}" AR=ar ARFLAGS=rcD OPT="-O2 -DNDEBUG" CPPFLAGS="-I$work/zlib" ZLIB_LIBS="$work/zlib/libz.a" \
		ac_cv_lib_z_gzread=yes ac_cv_lib_z_inflateCopy=yes
	make -j"$(nproc)" libpython3.13.a Modules/_decimal/libmpdec/libmpdec.a Modules/expat/libexpat.a \
		Modules/_hacl/libHacl_Hash_SHA2.a pybuilddir.txt
}

compile_quickjs() {
	cd quickjs
	touch setjmp.h # included but not used, and WASI has none
	"${cc[@]}" -O2 -w -fwrapv -I. -DNDEBUG -DEMSCRIPTEN -DCONFIG_STACK_CHECK -D_GNU_SOURCE -DCONFIG_VERSION="\"$(cat VERSION)\"" \
		-c quickjs.c libregexp.c libunicode.c cutils.c dtoa.c
}

# licences FILE... prints the terms of a runtime's own parts, then of its C libraries.
licences() {
	local file
	for file in "$@" root/usr/share/doc/wasi-libc/copyright /usr/share/doc/libclang-rt-19-dev-wasm32/copyright; do
		printf '==> %s <==\n\n%s\n\n' "${file##*usr/share/doc/}" "$(<"$file")"
	done
}

link_python() {
	mkdir -p built/python
	"${cc[@]}" -O2 -DNDEBUG -Wall -Wextra -Werror -isystem python -isystem python/Include -c "$here"/python/{shim,lockdown}.c
	"${cc[@]}" "${reactor[@]}" -o built/python/interpreter.wasm shim.o lockdown.o python/libpython3.13.a \
		python/Modules/{_decimal/libmpdec/libmpdec,expat/libexpat,_hacl/libHacl_Hash_SHA2}.a zlib/libz.a \
		-ldl -lwasi-emulated-{signal,getpid,process-clocks}
	licences python/{LICENSE,Doc/license.rst} zlib/LICENSE >built/python/LICENSES.txt
}

pack_python_library() {
	mkdir -p built/python/lib
	./python3.13 "$here/python/pack_library.py" "$work/python" built/python/lib/python313.zip
}

link_quickjs() {
	mkdir -p built/javascript/lib
	"${cc[@]}" -std=gnu23 -O2 -DNDEBUG -Wall -Wextra -Werror -isystem quickjs -c "$here"/javascript/{shim,regexp_skip}.c
	"${cc[@]}" "${reactor[@]}" -Wl,--wrap=lre_exec -o built/javascript/interpreter.wasm {shim,regexp_skip}.o quickjs/*.o
	cp "$here"/javascript/*.js built/javascript/lib
	licences quickjs/LICENSE >built/javascript/LICENSES.txt
}

# step NAME [INPUT...] runs a function unless it has already run on the same
# text, flags and inputs. Its output is shown only if it fails.
step() {
	local name=$1 stamp
	stamp=$({ declare -f "$name" && echo "${cc[*]}" && cat /dev/null "${@:2}"; } | sha256sum)
	[[ -f $name.done && $(<"$name.done") == "$stamp" ]] && return
	echo "runtimes: ${name//_/ }" >&2
	rm -f "$name.done"
	("$name") >"$name.log" 2>&1 &
	wait $! || { tail -n 30 "$name.log" >&2 && return 1; }
	echo "$stamp" >"$name.done"
}

mkdir -p "$work" "$out"
cd "$work"
exec 9>lock && flock 9 # one build at a time
install_compiler
step fetch_sources
step compile_quickjs fetch_sources.done &
step compile_python fetch_sources.done
wait $!
step link_python compile_python.done "$here"/{build.sh,abi.h} "$here"/python/*.[ch]
step pack_python_library compile_python.done "$here"/python/*.py
step link_quickjs compile_quickjs.done "$here"/{build.sh,abi.h} "$here"/javascript/*.{c,js}

# gradebox refuses runtimes whose shims are not those of its own source.
cat "$here"/abi.h "$here"/javascript/*.{c,js} "$here"/python/*.{c,h,py} | sha256sum | cut -d' ' -f1 >built/SHIMS

# Each file is renamed into place, so that a running gradebox never reads half of one.
cd built
find . -type f | while read -r file; do
	cmp -s "$file" "$out/$file" && continue
	mkdir -p "$out/${file%/*}"
	install -m644 "$file" "$out/.partial"
	mv "$out/.partial" "$out/$file"
done
echo "runtimes: ready in $out" >&2

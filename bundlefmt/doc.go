// Package bundlefmt writes and strictly reads the container of a gradebox
// bundle: a compressed tar file whose first member is a manifest that pins
// every other member, optionally signed with an SSH key.
//
// It knows nothing of campaigns. [Read] vouches that the bytes are those that
// the manifest lists; whether they support a verdict is for its caller to find.
// docs/bundle-format.md specifies the format.
package bundlefmt

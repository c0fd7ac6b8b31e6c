// The Makefile reads the version from here, for the name of the tarball.
#pragma once

#define ITE_VERSION "0.2.0"

# Builds a GP2X game: its art, its code, and then a .gpe file. A game's Makefile sets KILN_HOME and
# includes this file. kiln-gp2x(3) lists the variables.

include $(subst $() ,\ ,$(KILN_HOME))/runtime/common/settings.mk
include $(call kiln_escaped,$(KILN_HOME))/runtime/gp2x/toolchain.mk

TARGET := gp2x
PROGRAM_EXTENSION := gpe
CROSS_PREFIX := $(GP2X_PREFIX)
CROSS_PACKAGE := gcc-arm-linux-gnueabi
CROSS_FLAGS := $(GP2X_FLAGS)
CROSS_LINK := $(GP2X_LINK)
LIBRARY_SOURCES = $(addprefix formats/,bitmap.c debug_font.c pcm.c) $(call sources_in,runtime/gp2x)
LIBRARY_CFLAGS = -Os $(GP2X_PATHS)

include $(call kiln_escaped,$(KILN_HOME))/runtime/common/game.mk

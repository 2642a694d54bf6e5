"""The dashboard's figures. Every dated question counts, merged or not, so merging takes nothing from them."""

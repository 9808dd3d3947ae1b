#!/bin/sh
exec vrsref step --dap

@echo off
rem "run [ARGS]" serves the app, and "run test [ARGS]" runs the tests. run.py does the work.
setlocal
set "launcher="
python -c "" >nul 2>nul && set "launcher=python"
py -3 -c "" >nul 2>nul && set "launcher=py -3"
if not defined launcher echo error: there is no Python here. See docs\installing.md 1>&2 & exit /b 1
%launcher% "%~dp0run.py" %*
